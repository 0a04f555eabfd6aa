#include "core/recorded/play/namer.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace sortscope {
namespace {

/// Past this, values that are no keys all read "?", and copies keep their key's number.
constexpr std::size_t mostOddElements = 1 << 16;

double valueOf(const KeyField& field, u64 bits) {
    return std::visit([](const auto& keys) { return static_cast<double>(keys.front()); }, field.typed({&bits, 1}));
}

} // namespace

KeyNamer::KeyNamer(const Capture& capture, const ArrayHistory& history, const CapturedSort& sort, const KeyTrail& trail,
                   Outline& outline)
    : capture_(capture), history_(history), sort_(sort), trail_(trail), outline_(outline),
      elements_(capture.accesses.size(), none), regions_(trail.regions().size()) {
    if (sort.isNoted) {
        leaveRestToValues();
        return;
    }
    namedUntil_ = hostTime(sort.passes.begin - 1);
    for (u32 region = 0; region < regions_.size(); ++region) {
        regions_[region] = {std::vector(outline.length, none), std::vector<u32>(sort.n())};
        // What an earlier sort left in a second buffer is not shown.
        const bool isWhole =
            region == 0 || (sort.sortsIndices && trail.holdsAllKeys(trail.regions()[region], namedUntil_));
        const std::vector<u32> cells = nameByValue(region, namedUntil_, [&](u32 column, u64 bits) {
            return isWhole || column >= sort.n()
                       ? nameValue(trail.regions()[region].array, column, bits, column >= sort.n())
                       : none;
        });
        for (u32 column = 0; column < cells.size(); ++column)
            put(region, column, cells[column]);
        keep(region, {0, outline.length}, namedUntil_);
    }
    for (u32 pass = sort.passes.begin; pass < sort.passes.end; ++pass) {
        nameLaunch(pass);
        if (!capture.launches[pass - 1].isLogged) {
            leaveRestToValues();
            break;
        }
        namedUntil_ = hostTime(pass);
        nameTransfers(pass);
    }
    regions_ = {};
}

/// Rows are then named when they are asked for, so the values of the result that are no keys get their numbers now.
void KeyNamer::leaveRestToValues() {
    isCertain_ = false;
    if (sort_.result && !sort_.isPermutation)
        nameByValue(
            trail_.regionOf(sort_.result->array, sort_.result->cells.begin), sort_.result->time,
            [&](u32 column, u64 bits) { return nameValue(sort_.result->array, column, bits, column >= sort_.n()); });
    unknown_ = addOdd({.text = "?"}, 0);
}

const KeyIndex& KeyNamer::index() const {
    std::call_once(isIndexed_, [&] { index_.emplace(sort_.keys); });
    return *index_;
}

Range KeyNamer::keysWith(u32 array, u64 bits) const {
    return sort_.sortsIndices && array != sort_.input.array ? Range() : index().placesOf(bits);
}

bool KeyNamer::isElementOf(u32 element, u32 array, u64 bits) const {
    if (element == none || outline_.isPadding(element))
        return element != none && (trail_.isBeyondKeys(array, bits) || sort_.field.isExtreme(bits) ||
                                   sort_.input.cells.size() > sort_.n());
    const u32 key = element < sort_.n() ? element : outline_.odd(element)->copyOf;
    if (key == none)
        return oddBits_[element - outline_.length] == bits;
    return (sort_.sortsIndices && array != sort_.input.array ? key : sort_.keys[key]) == bits;
}

u64 KeyNamer::rankOf(u32 element) const {
    if (element == none || outline_.isPadding(element))
        return sort_.descending ? 0 : ~u64{0};
    return sort_.field.rank(element < sort_.n() ? sort_.keys[element] : oddBits_[element - outline_.length]);
}

std::pair<u32, u32> KeyNamer::operandsOf(const Access& comparison) const {
    const auto indexOf = [&](u32 load) {
        for (u32 earlier = load; sort_.sortsIndices && earlier-- > load - lesser(load, 8);)
            if (const Access& access = capture_.accesses[earlier];
                access.kind == AccessKind::Load && access.array != sort_.input.array &&
                elements_[earlier] == elements_[load] && access.thread == comparison.thread &&
                access.block == comparison.block)
                return earlier;
        return load;
    };
    return {indexOf(comparison.source), indexOf(comparison.offset)};
}

u32 KeyNamer::addOdd(OddElement odd, u64 bits) {
    outline_.oddElements.push_back(std::move(odd));
    oddBits_.push_back(bits);
    return outline_.length + static_cast<u32>(oddBits_.size()) - 1;
}

u32 KeyNamer::paddingAt(u32 column, u64 bits) {
    if (column >= sort_.n() && column < outline_.length)
        return column;
    const auto [known, isNew] = paddings_.try_emplace(column % 4096);
    return isNew ? known->second = addOdd({.isPadding = true}, bits) : known->second;
}

u32 KeyNamer::nameValue(u32 array, u32 column, u64 bits, bool mayBePadding) {
    if (sort_.sortsIndices && array != sort_.input.array)
        return bits < sort_.n() ? static_cast<u32>(bits)
                                : paddingAt(bits < outline_.length ? static_cast<u32>(bits) : column, bits);
    const Range keys = keysWith(array, bits);
    const bool isHostPadding = column >= sort_.n() && column < sort_.input.cells.size();
    if (mayBePadding && (trail_.isBeyondKeys(array, bits) || (isHostPadding && keys.empty())))
        return paddingAt(column, bits);
    if (!keys.empty()) {
        isCertain_ &= keys.size() == 1;
        return index().originAt(keys.begin);
    }
    if (!foreign_.contains(bits) && oddBits_.size() >= mostOddElements)
        return unknown_ = unknown_ == none ? addOdd({.text = "?"}, 0) : unknown_;
    const auto [known, isNew] = foreign_.try_emplace(bits);
    if (isNew) {
        const KeyScale& scale = outline_.scale;
        const double level = (valueOf(sort_.field, bits) - scale.least) / (scale.greatest - scale.least);
        known->second = addOdd(
            {.text = sort_.field.text(bits), .level = level > 0 ? static_cast<float>(std::min(level, 1.0)) : 0}, bits);
    }
    return known->second;
}

/// Equal keys are named in the order of the input.
std::vector<u32> KeyNamer::nameByValue(u32 region, u32 time, const std::function<u32(u32, u64)>& nameOther) const {
    const KeyRegion& place = trail_.regions()[region];
    const KeyField field = trail_.fieldOf(place.array);
    const Range cells = trail_.cellsOf(place);
    const ArrayHistory::Content content =
        history_.read(place.array, {cells.begin * field.stride, cells.end * field.stride}, time);
    const KeyBits values = field.read(content.bytes);
    std::vector<u32> elements(outline_.length, none);
    std::fill_n(elements.begin(), values.size(), 0);
    for (const std::vector<Range>* blanks : {&content.unwritten, &content.filled})
        for (const Range bytes : *blanks)
            std::fill(elements.begin() + bytes.begin / field.stride,
                      elements.begin() + divideUp(bytes.end, field.stride), none);
    std::vector<Range> places(values.size());
    // Before the cores would all wait for it.
    index();
    parallelFor(static_cast<u32>(values.size()), 1 << 14, [&](Range part) {
        for (u32 column = part.begin; column < part.end; ++column)
            places[column] = keysWith(place.array, values[column]);
    });
    std::vector<u32> taken(sort_.n());
    for (u32 column = 0; column < values.size(); ++column) {
        if (elements[column] == none)
            continue;
        const Range keys = places[column];
        if (keys.empty())
            elements[column] = nameOther(column, values[column]);
        else if (taken[keys.begin] < keys.size())
            elements[column] = index().originAt(keys.begin + taken[keys.begin]++);
        else
            elements[column] = column >= sort_.n() ? column : index().originAt(keys.begin);
    }
    return elements;
}

std::vector<u32> KeyNamer::cellsOf(u32 region, u32 time) const {
    if (time <= namedUntil_) {
        const std::string bytes = named_.read(region, {0, outline_.length * 4}, time).bytes;
        std::vector<u32> cells(outline_.length);
        std::memcpy(cells.data(), bytes.data(), bytes.size());
        return cells;
    }
    const u32 array = trail_.regions()[region].array;
    u32 nextPadding = sort_.n();
    return nameByValue(region, time, [&](u32 /*column*/, u64 bits) {
        if (sort_.sortsIndices && array != sort_.input.array && bits < sort_.n())
            return static_cast<u32>(bits);
        if (trail_.isBeyondKeys(array, bits) && nextPadding < outline_.length)
            return nextPadding++;
        const auto known = foreign_.find(bits);
        return known == foreign_.end() ? unknown_ : known->second;
    });
}

void KeyNamer::put(u32 region, u32 column, u32 element) {
    RegionState& state = regions_[region];
    if (const u32 old = std::exchange(state.cells[column], element); old < sort_.n())
        --state.counts[old];
    if (element < sort_.n())
        ++state.counts[element];
}

void KeyNamer::keep(u32 region, Range columns, u32 time) {
    const std::vector<u32>& cells = regions_[region].cells;
    const std::vector<u32>& kept = kept_.emplace_back(cells.begin() + columns.begin, cells.begin() + columns.end);
    named_.add(region, {time, columns.begin * 4, {reinterpret_cast<const char*>(kept.data()), kept.size() * 4}});
}

void KeyNamer::nameTransfers(u32 afterPass) {
    for (const Transfer& copy : transfersAfter(capture_, afterPass)) {
        const u32 array = copy.stretch.array;
        const KeyField field = trail_.fieldOf(array);
        const u32 firstCell = copy.stretch.offset / field.stride;
        const u32 region = trail_.regionOf(array, firstCell);
        if (region == none || copy.kind == Transfer::Kind::Download || copy.stretch.offset % field.stride != 0)
            continue;
        const KeyBits values = field.read(copy.stretch.bytes);
        const u32 first = firstCell - trail_.regions()[region].firstCell;
        const Range columns{first, lesser(first + static_cast<u32>(values.size()), trail_.length())};
        const u32 from =
            copy.kind == Transfer::Kind::Copy ? trail_.regionOf(copy.from, copy.fromOffset / field.stride) : none;
        std::vector<u32> elements;
        for (u32 column = columns.begin; column < columns.end; ++column) {
            const u64 bits = values[column - first];
            const u32 source = from == none
                                   ? none
                                   : copy.fromOffset / field.stride - trail_.regions()[from].firstCell + column - first;
            const u32 hint = source < outline_.length ? regions_[from].cells[source] : regions_[region].cells[column];
            elements.push_back(copy.kind == Transfer::Kind::Fill || (hint == none && from != none) ? none
                               : isElementOf(hint, array, bits)                                    ? hint
                                                                : nameValue(array, column, bits, true));
        }
        for (u32 column = columns.begin; column < columns.end; ++column) {
            put(region, column, elements[column - first]);
            stores_[region].emplace_back(column, none);
        }
        tellCopiesApart(region, false);
        stores_.clear();
        keep(region, columns, hostTime(afterPass));
    }
}

void KeyNamer::nameAccess(u32 number) {
    const Access& access = capture_.accesses[number];
    const u32 hint = access.source == none ? none : elements_[access.source];
    if (access.kind == AccessKind::Shuffle)
        elements_[number] = hint;
    if (!access.touchesMemory() || trail_.keyCellsOf(access.array).empty())
        return;
    const KeyField::Hit hit = trail_.fieldOf(access.array).hitBy(access);
    const Range tile = trail_.tileOf(access.array);
    const u32 region = hit.cell == none ? none : trail_.regionOf(access.array, hit.cell);
    if (hit.cell == none || (region == none && !tile.contains(hit.cell))) {
        // Samples and buckets are drawn as tables, but their keys go on from there.
        if (hit.cell != none && trail_.carriesKey(number) && !keysWith(access.array, hit.bits).empty())
            elements_[number] =
                isElementOf(hint, access.array, hit.bits) ? hint : nameValue(access.array, 0, hit.bits, false);
        return;
    }
    const u32 column = hit.cell - (region == none ? tile.begin : trail_.regions()[region].firstCell);
    std::vector<u32>& cells = region == none ? tiles_[{access.block, access.array}] : regions_[region].cells;
    if (cells.empty())
        cells.resize(tile.size(), none);
    const bool isLoad = access.kind == AccessKind::Load;
    // A load of a cell that nothing wrote shows as that.
    if (isLoad && cells[column] == none && hit.bits == 0)
        return;
    u32 element = isLoad ? cells[column] : hint;
    if (!isElementOf(element, access.array, hit.bits))
        element = nameValue(access.array, column, hit.bits, region == none || column >= sort_.n());
    elements_[number] = element;
    if (isLoad)
        return;
    const Overwrite earlier = std::exchange(latestStore_, {number, region, column, cells[column]});
    // Of two equal keys, min() and max() both give the same one. Then both stay, though nothing tells them apart.
    if (const Access& first = capture_.accesses[lesser(earlier.access, number)];
        earlier.access != none && first.block == access.block && first.thread == access.thread &&
        first.array == access.array && earlier.column != column && elements_[earlier.access] == element &&
        earlier.former != cells[column] && (element == earlier.former || element == cells[column]) &&
        isElementOf(earlier.former, access.array, hit.bits) && isElementOf(cells[column], access.array, hit.bits)) {
        isCertain_ &= outline_.isPadding(element);
        nameStore(earlier.access, earlier.region, earlier.column, earlier.former);
        element = cells[column];
    }
    nameStore(number, region, column, element);
}

void KeyNamer::nameStore(u32 number, u32 region, u32 column, u32 element) {
    elements_[number] = element;
    if (region == none) {
        tiles_[{capture_.accesses[number].block, capture_.accesses[number].array}][column] = element;
    } else {
        put(region, column, element);
        stores_[region].emplace_back(column, number);
    }
}

void KeyNamer::nameLaunch(u32 pass) {
    const CapturedLaunch& launch = capture_.launches[pass - 1];
    for (u32 number = launch.accesses.begin; number < launch.accesses.end; ++number)
        nameAccess(number);
    tiles_.clear();
    latestStore_ = {};
    for (const Stretch& change : launch.changes) {
        const KeyField field = trail_.fieldOf(change.array);
        const Range cells{change.offset / field.stride,
                          divideUp(change.offset + static_cast<u32>(change.bytes.size()), field.stride)};
        for (u32 region = 0; region < regions_.size() && launch.isLogged; ++region) {
            const Range own =
                trail_.regions()[region].array == change.array ? trail_.cellsOf(trail_.regions()[region]) : Range();
            if (!own.overlaps(cells))
                continue;
            const bool isShown = trail_.stationOf(pass).after == region;
            // The result is shown whole, with what the host filled it with.
            const bool isResult = isShown && sort_.result && !sort_.isPermutation &&
                                  history_.writes(change.array, launchTime(pass), sort_.result->time).empty();
            const Range checked = isResult ? Range{own.begin, own.begin + sort_.n()}
                                           : Range{greater(own.begin, cells.begin), lesser(own.end, cells.end)};
            const KeyBits values = field.read(history_, change.array, checked, launchTime(pass));
            // A store of a part of a key, or of two keys at once, has named none or only one.
            for (u32 cell = checked.begin; cell < checked.end; ++cell) {
                const u32 column = cell - own.begin;
                const u64 bits = values[cell - checked.begin];
                if (const u32 element = regions_[region].cells[column];
                    element == none ? isResult || (isShown && sort_.isPermutation && column < sort_.n())
                                    : !isElementOf(element, change.array, bits)) {
                    put(region, column, nameValue(change.array, column, bits, column >= sort_.n()));
                    stores_[region].emplace_back(column, none);
                }
            }
            tellCopiesApart(region, isShown);
            keep(region,
                 {lesser(checked.begin, greater(own.begin, cells.begin)) - own.begin,
                  greater(checked.end, lesser(own.end, cells.end)) - own.begin},
                 launchTime(pass));
        }
    }
    stores_.clear();
}

/// A key that is there twice stands for an equal one that is missing, or else is a copy. The latest store is renamed.
void KeyNamer::tellCopiesApart(u32 region, bool isShown) {
    RegionState& state = regions_[region];
    std::unordered_map<u32, u32> searched;
    const std::vector<std::pair<u32, u32>>& stores = stores_[region];
    for (auto store = stores.rbegin(); store != stores.rend(); ++store) {
        const auto [column, access] = *store;
        const u32 key = state.cells[column];
        if (key >= sort_.n() || state.counts[key] < 2)
            continue;
        const Range equal = keysWith(trail_.regions()[region].array, sort_.keys[key]);
        u32& next = searched.try_emplace(equal.begin, equal.begin).first->second;
        while (next < equal.end && state.counts[index().originAt(next)] > 0)
            ++next;
        u32 element = key;
        if (next < equal.end && (isShown || access == none)) {
            element = index().originAt(next);
            isCertain_ = false;
        } else if (isShown && oddBits_.size() < mostOddElements) {
            element = addOdd({key, outline_.text(key), outline_.level(key)}, sort_.keys[key]);
        }
        put(region, column, element);
        if (access != none)
            elements_[access] = element;
    }
}

} // namespace sortscope
