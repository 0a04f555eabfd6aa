#include "core/recorded/keys/trail.h"

#include <algorithm>
#include <numeric>

namespace sortscope {
namespace {

constexpr u8 mostMisses = 3;

bool changesRegion(const ArrayHistory& history, const KeyRegion& region, Range cells, u32 stride, u32 time,
                   u32 leastCells = 1) {
    return std::ranges::any_of(history.writes(region.array, time - 1, time), [&](const ArrayHistory::Write& write) {
        const Range shared{greater(write.range().begin, cells.begin * stride),
                           lesser(write.range().end, cells.end * stride)};
        return !write.isFill && !shared.empty() && divideUp(shared.size(), stride) >= leastCells;
    });
}

} // namespace

KeyTrail::KeyTrail(const Capture& capture, const ArrayHistory& history, const CapturedSort& sort)
    : capture_(capture), history_(history), sort_(sort), length_(sort.input.cells.size()),
      marks_(capture.arrays.size()), keyCells_(capture.arrays.size()), misses_(capture.arrays.size()),
      carries_(capture.accesses.size()) {
    KeyBits moving = sort.keys;
    if (sort.sortsIndices)
        std::iota(moving.begin(), moving.end(), 0);
    hash_ = unorderedHash(moving);
    for (const u64 key : sort.keys) {
        leastRank_ = std::min(leastRank_, sort.field.rank(key));
        greatestRank_ = std::max(greatestRank_, sort.field.rank(key));
    }
    markKeys(sort.input.array, sort.input.cells);
    if (sort.isNoted) {
        takeNotedStations();
        return;
    }
    if (sort.result)
        markKeys(sort.result->array, sort.result->cells);
    for (u32 pass = sort.passes.begin; pass < sort.passes.end; ++pass) {
        followTransfers(pass - 1);
        followAccesses(pass);
        followValues(pass);
    }
    findTiles();
    chooseRegions();
    u32 current = 0;
    for (u32 pass = sort.passes.begin; pass < sort.passes.end; ++pass) {
        const u32 before = regionBefore(pass, current);
        stations_.push_back({before, current = regionAfter(pass, before)});
    }
}

void KeyTrail::takeNotedStations() {
    tiles_.resize(capture_.arrays.size());
    const auto regionAt = [&](u32 array) {
        if (!regionsOfArray_.contains(array)) {
            const u32 cells = capture_.arrays[array].cells();
            length_ = cells < 2 * sort_.n() ? greater(length_, cells) : length_;
            keyCells_[array] = {0, cells};
            regionsOfArray_.emplace(array, regions_.size());
            regions_.push_back({array, 0});
        }
        return regionsOfArray_.find(array)->second;
    };
    regionAt(sort_.input.array);
    for (u32 pass = sort_.passes.begin; pass < sort_.passes.end; ++pass) {
        const CapturedLaunch& launch = capture_.launches[pass - 1];
        // Indices that no launch has written yet order nothing.
        const auto standing = [&](u32 array, u32 time) {
            return regionAt(history_.writes(array, 0, time).empty() ? sort_.input.array : array);
        };
        stations_.push_back(
            {standing(launch.keysBefore, hostTime(pass - 1)), standing(launch.keysAfter, launchTime(pass))});
    }
    if (sort_.result)
        regionAt(sort_.result->array);
}

KeyField KeyTrail::fieldOf(u32 array) const {
    const KeyField field = array == sort_.input.array ? sort_.field : sort_.movingField();
    const u32 like =
        sort_.sortsIndices && array != sort_.input.array ? 4 : capture_.arrays[sort_.input.array].cellBytes;
    return capture_.arrays[array].cellBytes == like ? field : KeyField{field.type, field.bytes()};
}

Range KeyTrail::cellsOf(const KeyRegion& region) const {
    return {region.firstCell,
            lesser(region.firstCell + length_, capture_.arrays[region.array].bytes / fieldOf(region.array).stride)};
}

Range KeyTrail::keyCellsOf(u32 array) const {
    return keyCells_[array];
}

u32 KeyTrail::halfOf(u32 array) const {
    const u32 cells = capture_.arrays[array].bytes / fieldOf(array).stride;
    const Range tile = tiles_[array];
    return tile.begin == 0 && tile.end > cells / 2 && cells % 2 == 0 ? cells / 2
           : tile.size() % 2 == 0                                    ? tile.size() / 2
                                                                     : 0;
}

u32 KeyTrail::regionOf(u32 array, u32 cell) const {
    for (auto entry = regionsOfArray_.lower_bound(array); entry != regionsOfArray_.end() && entry->first == array;
         ++entry)
        if (cell - regions_[entry->second].firstCell < length_)
            return entry->second;
    return none;
}

bool KeyTrail::isBeyondKeys(u32 array, u64 bits) const {
    if (sort_.sortsIndices && array != sort_.input.array)
        return bits >= sort_.n();
    return sort_.field.rank(bits) < leastRank_ || sort_.field.rank(bits) > greatestRank_;
}

bool KeyTrail::holdsAllKeys(const KeyRegion& region, u32 time) const {
    KeyBits cells = fieldOf(region.array).read(history_, region.array, cellsOf(region), time);
    if (cells.size() > sort_.n() && unorderedHash(std::span(cells).first(sort_.n())) == hash_)
        return true;
    std::erase_if(cells, [&](u64 bits) { return isBeyondKeys(region.array, bits); });
    return unorderedHash(cells) == hash_;
}

void KeyTrail::markKeys(u32 array, Range cells) {
    std::vector<bool>& marks = marks_[array];
    marks.resize(std::max<std::size_t>(marks.size(), cells.end));
    std::fill(marks.begin() + cells.begin, marks.begin() + cells.end, true);
    Range& all = keyCells_[array];
    all = all.empty() ? cells : Range{lesser(all.begin, cells.begin), greater(all.end, cells.end)};
}

bool KeyTrail::isMarked(u32 array, u32 cell) const {
    return cell < marks_[array].size() && marks_[array][cell];
}

void KeyTrail::followTransfers(u32 afterPass) {
    for (const Transfer& copy : transfersAfter(capture_, afterPass)) {
        const u32 array = copy.stretch.array;
        const u32 stride = fieldOf(array).stride;
        const Range cells{copy.stretch.offset / stride, (copy.stretch.offset + copy.bytes) / stride};
        if (cells.empty() || isMarked(array, cells.begin))
            continue;
        // An array of values may be a copy of the input too, but it arrives with it.
        if (copy.kind == Transfer::Kind::Copy
                ? isMarked(copy.from, copy.fromOffset / stride)
                : copy.kind == Transfer::Kind::Upload && afterPass >= sort_.passes.begin &&
                      holdsAllKeys({array, cells.begin}, hostTime(afterPass)))
            markKeys(array, cells);
    }
}

void KeyTrail::followAccesses(u32 pass) {
    const Range range = capture_.launches[pass - 1].accesses;
    for (u32 number = range.begin; number < range.end; ++number) {
        const Access& access = capture_.accesses[number];
        const bool comesFromKey = access.source != none && carries_[access.source];
        if (access.kind == AccessKind::Shuffle)
            carries_[number] = comesFromKey;
        if (!access.touchesMemory() || (access.kind == AccessKind::Load && marks_[access.array].empty()))
            continue;
        const KeyField::Hit hit = fieldOf(access.array).hitBy(access);
        if (access.kind == AccessKind::Load) {
            carries_[number] = isMarked(access.array, hit.cell);
            continue;
        }
        // Where indices are sorted, a key that is copied is only looked at.
        const bool isKeyAmongIndices =
            comesFromKey && sort_.sortsIndices && capture_.accesses[access.source].array == sort_.input.array;
        carries_[number] = comesFromKey && hit.cell != none && !isKeyAmongIndices;
        if (carries_[number] && !isMarked(access.array, hit.cell) && !isBeyondKeys(access.array, hit.bits))
            markKeys(access.array, {hit.cell, hit.cell + 1});
        else if (access.source != none && !carries_[number])
            misses_[access.array] = mostMisses;
    }
}

/// For a launch that was not logged, or that computes its keys anew.
void KeyTrail::followValues(u32 pass) {
    for (const Stretch& change : capture_.launches[pass - 1].changes) {
        const KeyRegion region{change.array, change.offset / fieldOf(change.array).stride};
        if (misses_[change.array] == mostMisses || cellsOf(region).size() < sort_.n() ||
            (isMarked(change.array, region.firstCell) && isMarked(change.array, region.firstCell + sort_.n() - 1)))
            continue;
        if (holdsAllKeys(region, launchTime(pass)))
            markKeys(change.array, {region.firstCell, region.firstCell + sort_.n()});
        else
            ++misses_[change.array];
    }
}

void KeyTrail::findTiles() {
    for (u32 array = 0; array < keyCells_.size(); ++array)
        tiles_.push_back(capture_.arrays[array].space == ArraySpace::Shared ? keyCells_[array] : Range());
    for (u32 pass = sort_.passes.begin; pass < sort_.passes.end; ++pass) {
        for (const Access& compare : accessesOf(capture_, pass)) {
            if (compare.kind != AccessKind::Compare)
                continue;
            for (const auto& [key, other] :
                 {std::pair(compare.source, compare.offset), std::pair(compare.offset, compare.source)}) {
                const Access& load = capture_.accesses[other];
                if (load.kind != AccessKind::Load || tiles_[load.array].empty() || !carries_[key] ||
                    capture_.accesses[key].array != load.array)
                    continue;
                Range& tile = tiles_[load.array];
                if (const KeyField::Hit hit = fieldOf(load.array).hitBy(load);
                    hit.cell != none && isBeyondKeys(load.array, hit.bits))
                    tile = {lesser(tile.begin, hit.cell), greater(tile.end, hit.cell + 1)};
            }
        }
    }
}

void KeyTrail::chooseRegions() {
    const auto add = [&](KeyRegion region) {
        if (regionOf(region.array, region.firstCell) == none) {
            regionsOfArray_.emplace(region.array, regions_.size());
            regions_.push_back(region);
        }
    };
    const u32 n = sort_.n();
    // An array that a kernel pads is less than twice as long as the keys.
    for (u32 array = 0; array < keyCells_.size(); ++array) {
        const u32 first = array == sort_.input.array ? sort_.input.cells.begin : 0;
        if (capture_.arrays[array].space != ArraySpace::Shared && !keyCells_[array].empty() &&
            keyCells_[array].end - first < 2 * n)
            length_ = greater(length_, keyCells_[array].end - first);
    }
    add({sort_.input.array, sort_.input.cells.begin});
    if (sort_.result)
        add({sort_.result->array, sort_.result->cells.end <= length_ ? 0 : sort_.result->cells.begin});
    for (u32 array = 0; array < keyCells_.size(); ++array) {
        const Range cells = keyCells_[array];
        // Anything else is a few samples, or buckets with gaps. An array may hold two buffers, one behind the other.
        if (capture_.arrays[array].space == ArraySpace::Shared || cells.empty() || cells.end > 2 * length_ ||
            capture_.arrays[array].bytes / fieldOf(array).stride < n)
            continue;
        if (cells.begin < length_)
            add({array, 0});
        if (cells.end > length_)
            add({array, length_});
    }
}

u32 KeyTrail::regionBefore(u32 pass, u32 current) const {
    const u32 time = hostTime(pass - 1);
    const auto changedByHost = [&](u32 region) {
        return changesRegion(history_, regions_[region], cellsOf(regions_[region]),
                             fieldOf(regions_[region].array).stride, time, sort_.n());
    };
    // The host has copied the keys elsewhere, and the launch takes them from there.
    std::optional<u32> read;
    for (const Access& access : accessesOf(capture_, pass)) {
        if (access.kind != AccessKind::Load || (sort_.sortsIndices && access.array == sort_.input.array))
            continue;
        const u32 region = regionOf(access.array, fieldOf(access.array).hitBy(access).cell);
        if (region == current)
            return current;
        if (region != none && !read)
            read = region;
    }
    for (const Transfer& copy : transfersAfter(capture_, pass - 1)) {
        const u32 region = regionOf(copy.stretch.array, copy.stretch.offset / fieldOf(copy.stretch.array).stride);
        const bool isBack = capture_.launches[pass - 1].accesses.empty() && !capture_.launches[pass - 1].isLogged &&
                            pass > sort_.passes.begin;
        if (region != none && (read == region || isBack) && changedByHost(region) &&
            holdsAllKeys(regions_[region], time))
            return region;
    }
    return current;
}

/// A launch may write only the few keys that are still unsorted to a buffer that has the others in place already.
bool KeyTrail::takesOver(u32 region, u32 current, const Stretch& change, u32 time) const {
    const KeyField field = fieldOf(change.array);
    const Range all = cellsOf(regions_[region]);
    const Range written{change.offset / field.stride,
                        divideUp(change.offset + static_cast<u32>(change.bytes.size()), field.stride)};
    const auto keysOf = [&](u32 number, Range columns) {
        const Range cells = cellsOf(regions_[number]);
        return fieldOf(regions_[number].array)
            .read(history_, regions_[number].array,
                  {lesser(cells.begin + columns.begin, cells.end), lesser(cells.begin + columns.end, cells.end)}, time);
    };
    const auto agree = [&](Range columns) { return keysOf(region, columns) == keysOf(current, columns); };
    if (written.begin < all.begin || written.end > all.end)
        return false;
    const Range own{written.begin - all.begin, written.end - all.begin};
    // The near cells first: a buffer that is only scratch space differs there already.
    return agree({own.begin - lesser(own.begin, 64), own.begin}) && agree({own.end, own.end + 64}) &&
           agree({0, own.begin}) && agree({own.end, length_}) &&
           unorderedHash(keysOf(region, own)) == unorderedHash(keysOf(current, own));
}

/// Whether a launch copies some keys to the same cells of another buffer, in which the others are out of date.
bool KeyTrail::onlySetsAside(u32 pass, u32 region, u32 current) const {
    const auto columnOf = [&](const Access& access, u32 number) {
        const u32 cell = fieldOf(access.array).hitBy(access).cell;
        return regionOf(access.array, cell) == number ? cell - regions_[number].firstCell : none;
    };
    u32 copies = 0;
    for (const Access& store : accessesOf(capture_, pass)) {
        if (store.kind != AccessKind::Store || columnOf(store, region) == none)
            continue;
        if (store.source == none || columnOf(capture_.accesses[store.source], current) != columnOf(store, region))
            return false;
        ++copies;
    }
    const auto keysOf = [&](u32 number) {
        const u32 array = regions_[number].array;
        return fieldOf(array).read(history_, array, cellsOf(regions_[number]), launchTime(pass));
    };
    return copies > 0 && copies < sort_.n() && keysOf(region) != keysOf(current);
}

u32 KeyTrail::regionAfter(u32 pass, u32 current) const {
    const u32 time = launchTime(pass);
    const auto changes = [&](u32 region, u32 leastCells) {
        return changesRegion(history_, regions_[region], cellsOf(regions_[region]),
                             fieldOf(regions_[region].array).stride, time, leastCells);
    };
    const u32 result = sort_.result ? regionOf(sort_.result->array, sort_.result->cells.begin) : none;
    if (result != none && changes(result, 1) && history_.writes(sort_.result->array, time, sort_.result->time).empty())
        return result;
    for (const Stretch& change : capture_.launches[pass - 1].changes) {
        for (auto entry = regionsOfArray_.lower_bound(change.array);
             entry != regionsOfArray_.end() && entry->first == change.array; ++entry) {
            const u32 region = entry->second;
            if (region == current || !changes(region, 1) || onlySetsAside(pass, region, current))
                continue;
            if (!changes(region, divideUp(sort_.n(), 2))) {
                if (!changes(current, 1) && takesOver(region, current, change, time))
                    return region;
                continue;
            }
            // A sort that has lost keys never has them all again.
            const bool isWhole = holdsAllKeys(regions_[region], time);
            if (changes(current, 1) ? isWhole && !holdsAllKeys(regions_[current], time)
                                    : isWhole || (sort_.result && !sort_.isPermutation))
                return region;
        }
    }
    return current;
}

} // namespace sortscope
