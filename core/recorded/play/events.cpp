#include "core/recorded/play/events.h"

#include "core/recorded/play/steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace sortscope {
namespace {

constexpr u32 mostTableRows = 64;

/// A buffer of the frame, and a cell of it.
struct Spot {
    u32 buffer = none;
    u32 index = none;
};

class EventBuilder {
public:
    EventBuilder(const Playback& playback, Frame& frame, std::vector<Shelf>& shelves)
        : playback_(playback), accesses_(playback.capture.accesses), frame_(frame), shelves_(shelves),
          launch_(playback.capture.launches[playback.launchOf(frame.pass) - 1]),
          regionCount_(static_cast<u32>(shelves.size())) {}

    void run() {
        const std::vector<TimedAccess> order = orderByStep(playback_.capture, launch_, frame_.blocks);
        for (const auto [number, step] : order)
            noteTile(number);
        placeTiles();
        // What a lane offers in a shuffle, it has taken in the step before.
        for (const auto [number, step] : order) {
            if (accesses_[number].kind == AccessKind::Shuffle)
                addOffer(number, step - 1);
            add(number, step);
        }
        sortEvents();
        frame_.steps = describeSteps(playback_, frame_, order);
        markFindings();
    }

private:
    struct Tile {
        /// The column under which its first cell belongs, by the first key that came from an array.
        std::optional<std::int64_t> anchor;
        std::unordered_set<u32> keys;
        u32 firstBuffer = none;
        u32 partCells = 0;
    };

    bool isShared(u32 array) const { return playback_.capture.arrays[array].space == ArraySpace::Shared; }
    /// The lanes of a shuffle count as an array.
    std::pair<u32, u32> tileKey(const Access& access) const {
        return {access.block, access.kind == AccessKind::Shuffle ? none : access.array};
    }
    Range tileCells(u32 array) const {
        return array == none ? Range{0, launch_.threads()} : playback_.namer->tileOf(array);
    }

    u32 tileCellOf(const Access& access) const {
        if (access.kind == AccessKind::Shuffle)
            return access.thread;
        const u32 cell = playback_.trail->fieldOf(access.array).hitBy(access).cell;
        return tileCells(access.array).contains(cell) ? cell - tileCells(access.array).begin : none;
    }

    std::optional<std::int64_t> columnOf(const Access& load) const {
        if (load.kind == AccessKind::Load && !isShared(load.array)) {
            const Spot spot = regionSpot(load);
            return spot.buffer == none ? std::nullopt : std::optional<std::int64_t>(spot.index);
        }
        const auto tile = tiles_.find(tileKey(load));
        return tile == tiles_.end() || !tile->second.anchor ? std::nullopt
                                                            : std::optional(*tile->second.anchor + tileCellOf(load));
    }

    void noteTile(u32 number) {
        const Access& access = accesses_[number];
        const u32 element = playback_.elementOf(number);
        if (element == none || (access.kind != AccessKind::Shuffle && !isShared(access.array)) ||
            tileCellOf(access) == none)
            return;
        Tile& tile = tiles_[tileKey(access)];
        if (access.kind == AccessKind::Load)
            return;
        tile.keys.insert(element);
        if (!tile.anchor && access.source != none)
            if (const auto column = columnOf(accesses_[access.source]))
                tile.anchor = *column - tileCellOf(access);
    }

    /// A tile is drawn under the keys that it holds. One that would cover another, or has a single cell, is drawn
    /// aside.
    void placeTiles() {
        const u32 length = playback_.outline->length;
        std::map<u32, std::size_t> mostKeys;
        for (const auto& [key, tile] : tiles_)
            mostKeys[key.second] = std::max(mostKeys[key.second], tile.keys.size());
        std::map<u32, std::int64_t> ends;
        for (auto& [key, tile] : tiles_) {
            const auto [block, array] = key;
            const Range cells = tileCells(array);
            const auto distinct = static_cast<u32>(tile.keys.size());
            // One array may be two buffers, which the keys go between.
            const bool isDouble =
                array != none && mostKeys[array] > 1 && cells.size() % 2 == 0 && cells.size() >= 2 * mostKeys[array];
            tile.partCells = isDouble ? cells.size() / 2 : cells.size();
            const std::int64_t anchor = std::clamp<std::int64_t>(tile.anchor.value_or(0), 0, length - 1);
            const bool isLane = cells.size() > 1 && anchor + tile.partCells / 4 >= ends[array] &&
                                (tile.partCells <= 2 * length || array == none);
            if (isLane)
                ends[array] = anchor + lesser(tile.partCells, distinct);
            tile.firstBuffer = static_cast<u32>(frame_.buffers.size());
            const KeyField field = array == none ? playback_.sort->movingField() : playback_.trail->fieldOf(array);
            for (u32 first = cells.begin; first < cells.end; first += tile.partCells) {
                const Row unwritten{{0, tile.partCells}, std::vector(tile.partCells, none)};
                frame_.buffers.push_back(
                    {{.name = array == none ? "registers"
                                            : playback_.nameOf(array) + (first > 0 ? fmt::format(" + {}", first) : ""),
                      .space = MemorySpace::Shared,
                      .content = isLane ? Content::Elements : Content::Samples,
                      .length = tile.partCells,
                      .cellBytes = field.stride,
                      .block = block,
                      .anchor = isLane ? static_cast<u32>(anchor) : 0,
                      .byteOffset = first * field.stride + field.offset,
                      .isRegisters = array == none},
                     unwritten,
                     unwritten});
                shelves_.push_back({array, field, first});
            }
        }
    }

    Spot regionSpot(const Access& access) const {
        for (u32 buffer = 0; buffer < regionCount_; ++buffer)
            if (const Shelf& shelf = shelves_[buffer]; shelf.array == access.array)
                if (const u32 cell = shelf.field.hitBy(access).cell;
                    cell != none && cell - shelf.firstCell < playback_.trail->length())
                    return {buffer, cell - shelf.firstCell};
        return {};
    }

    /// Of an access to a region, a tile or the lanes.
    Spot keySpot(u32 number) const {
        const Access& access = accesses_[number];
        if (access.kind != AccessKind::Shuffle && !isShared(access.array))
            return regionSpot(access);
        const auto tile = tiles_.find(tileKey(access));
        const u32 cell =
            tile == tiles_.end() || (access.kind == AccessKind::Shuffle && playback_.elementOf(number) == none)
                ? none
                : tileCellOf(access);
        return cell == none
                   ? Spot()
                   : Spot{tile->second.firstBuffer + cell / tile->second.partCells, cell % tile->second.partCells};
    }

    /// Any buffer that shows the array, for an access that misses it.
    u32 bufferOfArray(u32 array, u32 block) {
        for (u32 buffer = 0; buffer < shelves_.size(); ++buffer)
            if (shelves_[buffer].array == array && (!isShared(array) || frame_.buffers[buffer].info.block == block))
                return buffer;
        return tableOf(array, block);
    }

    u32 tableOf(u32 array, u32 block) {
        const std::pair key(array == none || isShared(array) ? block : none, array);
        const auto known = tables_.find(key);
        return known != tables_.end() ? known->second
                                      : tables_[key] = addTable(playback_, frame_, shelves_, array, key.first);
    }

    Event& emit(u32 number, u32 step, EventKind kind, Spot spot) {
        const Access& access = accesses_[number];
        numbers_.push_back(number);
        return frame_.events.emplace_back(Event{.block = access.block,
                                                .thread = access.thread,
                                                .step = static_cast<u16>(step),
                                                .buffer = static_cast<u16>(spot.buffer),
                                                .kind = kind,
                                                .site = access.site,
                                                .index = spot.index});
    }

    void noteNumbers(u32 table, u64 value, u64 otherValue = 0) {
        shelves_[table].numbers.push_back({static_cast<u32>(frame_.events.size()) - 1, {value, otherValue}});
    }

    void addOffer(u32 number, u32 step) {
        const Access& access = accesses_[number];
        if (const Spot spot = keySpot(number); spot.buffer != none) {
            u32& held = frame_.buffers[spot.buffer].after.values[spot.index];
            if (held != playback_.elementOf(number))
                emit(number, step, EventKind::Store, spot).value = held = playback_.elementOf(number);
        } else {
            emit(number, step, EventKind::Store, {tableOf(none, access.block), access.thread});
            noteNumbers(frame_.events.back().buffer, access.value);
        }
    }

    void addShuffle(u32 number, u32 step) {
        const Access& access = accesses_[number];
        // The lanes of one shuffle are logged side by side.
        u32 giver = number;
        for (u32 lane = 0; lane < 32 && accesses_[giver].thread != access.offset &&
                           launch_.accesses.contains(giver + (access.offset > access.thread ? 1 : -1));
             ++lane)
            giver += access.offset > access.thread ? 1 : -1;
        const Spot spot = keySpot(number);
        Event& event = emit(number, step, EventKind::Shuffle,
                            spot.buffer != none ? spot : Spot{tableOf(none, access.block), access.thread});
        event.other = access.offset;
        event.value = playback_.elementOf(number);
        event.otherValue = playback_.elementOf(giver);
        if (spot.buffer == none)
            noteNumbers(event.buffer, access.value, accesses_[giver].value);
    }

    /// `first` and `second` are the accesses that loaded the two elements.
    void addPair(u32 number, u32 step, Deed deed, u32 first, u32 second) {
        Spot a = keySpot(first);
        Spot b = keySpot(second);
        if (a.buffer == none || (deed != Deed::Compares && a.buffer != b.buffer))
            deed = deed == Deed::Swaps ? Deed::Nothing : Deed::Compares;
        if (a.buffer == none)
            std::swap(a, b), std::swap(first, second);
        if (a.buffer == none || deed == Deed::Nothing)
            return;
        if (deed == Deed::Keeps || deed == Deed::SwapsCompared) {
            // The cell that ends with the key that sorts first. Equal keys do not show it, so the lower cell is taken.
            const u64 rankA = playback_.namer->rankOf(playback_.elementOf(first));
            const u64 rankB = playback_.namer->rankOf(playback_.elementOf(second));
            if (rankA == rankB ? a.index > b.index
                               : ((rankA > rankB) != playback_.sort->descending) == (deed == Deed::Keeps))
                std::swap(a, b), std::swap(first, second);
        }
        Event& event = emit(number, step,
                            deed == Deed::Compares ? EventKind::Compare
                            : deed == Deed::Swaps  ? EventKind::Swap
                                                   : EventKind::Comparator,
                            a);
        event.outcome = deed == Deed::SwapsCompared;
        event.other = a.buffer == b.buffer ? b.index : none;
        event.value = playback_.elementOf(first);
        event.otherValue = playback_.elementOf(second);
    }

    /// The load that gave the element which this store's cell held.
    u32 partnerLoad(u32 store) const {
        const Access& first = accesses_[store];
        for (u32 number = store + 1;; ++number)
            if (const Access& second = accesses_[number];
                second.kind == AccessKind::Store && second.block == first.block && second.thread == first.thread &&
                playback_.elementOf(number) != none)
                return second.source;
    }

    void add(u32 number, u32 step) {
        const Access& access = accesses_[number];
        const Deed deed = playback_.deedOf(number);
        if (deed == Deed::Compares || deed == Deed::Keeps)
            addPair(number, step, deed, access.source, access.offset);
        else if (deed == Deed::Swaps || deed == Deed::SwapsCompared)
            addPair(number, step, deed, partnerLoad(number), access.source);
        if (access.kind == AccessKind::Shuffle)
            addShuffle(number, step);
        else if (access.touchesMemory())
            addAccess(number, step);
    }

    void addAccess(u32 number, u32 step) {
        const Access& access = accesses_[number];
        const bool isLoad = access.kind == AccessKind::Load;
        if (access.flags & Access::Missed) {
            const u32 buffer = bufferOfArray(access.array, access.block);
            const auto stride = static_cast<std::int32_t>(shelves_[buffer].field.stride);
            emit(number, step, isLoad ? EventKind::StrayLoad : EventKind::StrayStore,
                 {buffer,
                  static_cast<u32>(static_cast<std::int32_t>(access.offset) / stride) - shelves_[buffer].firstCell});
            return;
        }
        Spot spot = playback_.trail ? keySpot(number) : Spot();
        const bool isKey = spot.buffer != none;
        if (!isKey) {
            // The other members of a struct travel with its key.
            if (playback_.trail && !playback_.trail->keyCellsOf(access.array).empty() &&
                !playback_.capture.arrays[access.array].type)
                return;
            spot.buffer = tableOf(access.array, access.block);
            spot.index = access.offset / shelves_[spot.buffer].field.stride;
            if (spot.index >= frame_.buffers[spot.buffer].info.length * frame_.buffers[spot.buffer].info.rows())
                return;
        }
        Event& event = emit(number, step, isLoad ? EventKind::Load : EventKind::Store, spot);
        event.outcome = (access.flags & Access::Continues) != 0;
        event.bytes = access.bytes;
        for (u32 next = number + 1;
             next < launch_.accesses.end && (accesses_[next].flags & Access::Continues) && event.bytes < 16; ++next)
            event.bytes += accesses_[next].bytes;
        if (isKey)
            event.value = playback_.elementOf(number);
        else
            noteNumbers(spot.buffer, access.value);
    }

    /// Only the offers are out of order.
    void sortEvents() {
        std::vector<u32> order(frame_.events.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(
            order, {}, [&](u32 event) { return std::pair(frame_.events[event].step, frame_.events[event].block); });
        std::vector<u32> places(order.size());
        std::vector<Event> events;
        std::vector<u32> numbers;
        for (const u32 event : order) {
            places[event] = static_cast<u32>(events.size());
            events.push_back(frame_.events[event]);
            numbers.push_back(numbers_[event]);
        }
        frame_.events = std::move(events);
        numbers_ = std::move(numbers);
        for (Shelf& shelf : shelves_)
            for (auto& [event, bits] : shelf.numbers)
                event = places[event];
    }

    /// The access's own event, or else the last that its thread made before it.
    u32 eventOf(const Witness& witness) const {
        u32 found = none;
        for (u32 event = 0; event < numbers_.size() && witness.access != none; ++event)
            if (numbers_[event] <= witness.access && frame_.events[event].block == witness.block &&
                frame_.events[event].thread == witness.thread)
                found = event;
        return found;
    }

    void markFindings() {
        const std::vector<Finding>& findings = playback_.outline->program->findings;
        for (u32 number = 0; number < findings.size(); ++number) {
            const Finding& finding = findings[number];
            if (finding.pass != frame_.pass)
                continue;
            FindingMark mark{number, eventOf(finding.witness), eventOf(finding.other)};
            if (finding.index && mark.event != none && numbers_[mark.event] == finding.witness.access) {
                mark.buffer = frame_.events[mark.event].buffer;
                mark.index = static_cast<std::int32_t>(frame_.events[mark.event].index);
            } else if (finding.index && !(isShared(finding.array) && finding.witness.block == none)) {
                mark.buffer = bufferOfArray(finding.array, finding.witness.block);
                mark.index = *finding.index - shelves_[mark.buffer].firstCell;
            }
            frame_.findings.push_back(mark);
        }
    }

    const Playback& playback_;
    const std::vector<Access>& accesses_;
    Frame& frame_;
    std::vector<Shelf>& shelves_;
    const CapturedLaunch& launch_;
    u32 regionCount_;
    /// By block and array.
    std::map<std::pair<u32, u32>, Tile> tiles_;
    std::map<std::pair<u32, u32>, u32> tables_;
    /// The access of each event.
    std::vector<u32> numbers_;
};

} // namespace

u32 addTable(const Playback& playback, Frame& frame, std::vector<Shelf>& shelves, u32 array, u32 block) {
    for (u32 buffer = 0; buffer < shelves.size() && block == none; ++buffer)
        if (shelves[buffer].array == array && frame.buffers[buffer].info.content == Content::Table)
            return buffer;
    BufferInfo info{.name = "registers",
                    .space = block == none ? MemorySpace::Global : MemorySpace::Shared,
                    .content = Content::Table,
                    .length = frame.info().launch.threads,
                    .block = block,
                    .isRegisters = array == none};
    KeyField field;
    if (array != none) {
        const CapturedArray& captured = playback.capture.arrays[array];
        // A struct is shown word by word.
        field = captured.type ? KeyField{*captured.type, captured.cellBytes} : KeyField();
        info.name = playback.nameOf(array);
        info.cellBytes = field.stride;
        info.length = greater(captured.bytes / field.stride, 1);
        if (const u32 columns = captured.rowCells;
            columns > 0 && captured.type && captured.cells() / columns <= mostTableRows) {
            info.rowNames.resize(info.length / columns);
            for (u32 row = 0; row < info.rows(); ++row)
                info.rowNames[row] = std::to_string(row);
            info.length = columns;
        }
    }
    frame.buffers.push_back({std::move(info)});
    shelves.push_back({array, field});
    return static_cast<u32>(shelves.size()) - 1;
}

void addEvents(const Playback& playback, Frame& frame, std::vector<Shelf>& shelves) {
    EventBuilder(playback, frame, shelves).run();
}

} // namespace sortscope
