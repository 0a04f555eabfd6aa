#include "core/recorded/play/events.h"

#include "core/recorded/play/ticks.h"

#include <algorithm>
#include <utility>

namespace sortscope {
namespace {

class EventBuilder {
public:
    EventBuilder(const Playback& playback, Frame& frame, Shelves& shelves)
        : playback_(playback), accesses_(playback.capture.accesses), frame_(frame), shelves_(shelves),
          launch_(playback.capture.launches[playback.launchOf(frame.pass) - 1]) {}

    std::vector<EventBits> run() {
        const std::vector<TimedAccess> order = orderByStep(playback_.capture, launch_, frame_.blocks);
        shelves_.addTiles(order);
        entries_.reserve(order.size());
        for (const TimedAccess timed : order)
            add(timed);
        // Only the offers are out of order.
        const auto place = [](const Entry& entry) { return u64{entry.event.step} << 32 | entry.event.block; };
        if (!std::ranges::is_sorted(entries_, {}, place))
            std::ranges::stable_sort(entries_, {}, place);
        std::vector<u32> numbers;
        std::vector<EventBits> bits;
        std::vector<EventTiming> timings;
        frame_.events.reserve(entries_.size());
        numbers.reserve(entries_.size());
        bits.reserve(entries_.size());
        for (const Entry& entry : entries_) {
            frame_.events.push_back(entry.event);
            numbers.push_back(entry.access);
            bits.push_back(entry.bits);
            timings.push_back(entry.timing);
        }
        frame_.steps = describeSteps(playback_, frame_, order);
        addTicks(frame_, timings);
        markFindings(playback_, frame_, shelves_, numbers);
        return bits;
    }

private:
    struct Entry {
        Event event;
        u32 access = 0;
        EventBits bits{};
        EventTiming timing;
    };

    static u64 threadOf(const Access& access) { return u64{access.block} << 32 | access.thread; }
    static u64 cellOf(Spot spot) { return u64{spot.buffer} << 32 | spot.index; }

    Event& emit(TimedAccess timed, EventKind kind, Spot spot, EventBits bits = {}) {
        const Access& access = accesses_[timed.number];
        entries_.push_back({{.block = access.block,
                             .thread = access.thread,
                             .step = static_cast<u16>(timed.step),
                             .buffer = static_cast<u16>(spot.buffer),
                             .kind = kind,
                             .site = access.site,
                             .index = spot.index,
                             .value = playback_.elementOf(timed.number)},
                            timed.number,
                            bits});
        return entries_.back().event;
    }

    void add(TimedAccess timed) {
        const Access& access = accesses_[timed.number];
        const Deed deed = playback_.deedOf(timed.number);
        if (deed == Deed::Compares || deed == Deed::Keeps)
            addPair(timed, deed, playback_.namer->operandsOf(access));
        else if (deed == Deed::Swaps || deed == Deed::SwapsCompared)
            addPair(timed, deed, {partnerLoad(timed.number), access.source});
        const std::size_t first = entries_.size();
        if (access.kind == AccessKind::Shuffle)
            addShuffle(timed);
        else if (access.touchesMemory() && (access.flags & Access::Missed))
            addStray(timed);
        else if (access.touchesMemory())
            addAccess(timed);
        // An access may have several events, and one of them takes its tick. A shuffle's offer comes before that one.
        for (std::size_t entry = first; entry < entries_.size(); ++entry)
            entries_[entry].timing = {takesTick(access) &&
                                          entry == (access.kind == AccessKind::Shuffle ? entries_.size() - 1 : first),
                                      (access.flags & Access::Atomic) != 0};
    }

    void addShuffle(TimedAccess timed) {
        const Access& access = accesses_[timed.number];
        // The lanes of one shuffle are logged side by side.
        u32 giver = timed.number;
        for (u32 near = greater(giver - lesser(giver, 31), launch_.accesses.begin);
             near < lesser(timed.number + 32, launch_.accesses.end); ++near)
            if (const Access& other = accesses_[near];
                other.kind == AccessKind::Shuffle && other.block == access.block && other.thread == access.offset &&
                (near < timed.number) == (other.thread < access.thread) &&
                (near < timed.number || giver == timed.number) && other.thread != access.thread)
                giver = near;
        Spot spot = shelves_.keySpot(timed.number);
        const bool isKey = spot.buffer != none;
        if (isKey)
            lanes_[threadOf(access)] = spot;
        else
            spot = shelves_.laneSpot(access);
        // What a lane offers, it has taken in the step before.
        const u64 offer = isKey ? playback_.elementOf(timed.number) : access.value;
        const auto [held, isFirst] = offers_.try_emplace(cellOf(spot), offer);
        if (std::exchange(held->second, offer) != offer || isFirst)
            emit({timed.number, timed.step - 1}, EventKind::Store, spot, {access.value});
        Event& event = emit(timed, EventKind::Shuffle, spot, {access.value, accesses_[giver].value});
        event.other = access.offset;
        event.otherValue = playback_.elementOf(giver);
    }

    void addPair(TimedAccess timed, Deed deed, std::pair<u32, u32> loads) {
        u32& first = loads.first;
        u32& second = loads.second;
        const auto spotOf = [&](u32 load) {
            // A key that a lane has offered lies in that lane, wherever it came from.
            const auto lane = lanes_.find(threadOf(accesses_[timed.number]));
            if (lane != lanes_.end() && offers_.at(cellOf(lane->second)) == playback_.elementOf(load) &&
                deed == Deed::Compares)
                return lane->second;
            return launch_.accesses.contains(load) ? shelves_.keySpot(load) : Spot();
        };
        Spot a = spotOf(first);
        Spot b = spotOf(second);
        if (a.buffer == none || a.buffer != b.buffer)
            deed = deed == Deed::Swaps ? Deed::Nothing : Deed::Compares;
        const auto turn = [&] {
            std::swap(a, b);
            std::swap(first, second);
        };
        if (a.buffer == none)
            turn();
        if (a.buffer == none || deed == Deed::Nothing)
            return;
        if (deed == Deed::Keeps || deed == Deed::SwapsCompared) {
            // The cell that ends with the key that sorts first. Equal keys do not show it, so the lower cell is taken.
            const u64 rankA = playback_.namer->rankOf(playback_.elementOf(first));
            const u64 rankB = playback_.namer->rankOf(playback_.elementOf(second));
            if (rankA == rankB ? a.index > b.index
                               : ((rankA > rankB) != playback_.sort->descending) == (deed == Deed::Keeps))
                turn();
        }
        Event& event = emit(timed,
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

    void addStray(TimedAccess timed) {
        const Access& access = accesses_[timed.number];
        const u32 buffer = shelves_.bufferOf(access.array, access.block);
        const Shelf& shelf = shelves_.all()[buffer];
        const std::int64_t offset = static_cast<std::int32_t>(access.offset);
        const std::int64_t cell = (offset - (offset < 0 ? shelf.field.stride - 1 : 0)) / shelf.field.stride;
        emit(timed, access.kind == AccessKind::Load ? EventKind::StrayLoad : EventKind::StrayStore,
             {buffer, static_cast<u32>(cell - shelf.firstCell)});
    }

    /// An event for the key that it covers, and for each word beside that.
    void addAccess(TimedAccess timed) {
        const Access& access = accesses_[timed.number];
        const bool isLoad = access.kind == AccessKind::Load;
        const Spot key = shelves_.keySpot(timed.number);
        u32 bytes = access.bytes;
        for (u32 next = timed.number + 1;
             next < launch_.accesses.end && (accesses_[next].flags & Access::Continues) && bytes < 16; ++next)
            bytes += accesses_[next].bytes;
        // An atomic is one request, and constant memory has a cache of its own.
        bool isFree = (access.flags & Access::Continues) || (!isLoad && (access.flags & Access::Atomic)) ||
                      playback_.capture.arrays[access.array].space == ArraySpace::Constant;
        for (u32 done = 0; done < access.bytes;) {
            const u32 offset = access.offset + done;
            const bool isKey = key.buffer != none && offset % shelves_.all()[key.buffer].field.stride ==
                                                         shelves_.all()[key.buffer].field.offset;
            const Spot spot = isKey ? key : shelves_.tableSpot(access.array, access.block, offset);
            if (const BufferInfo& buffer = frame_.buffers[spot.buffer].info;
                spot.index >= buffer.length * buffer.rows())
                return;
            Event& event = emit(timed, isLoad ? EventKind::Load : EventKind::Store, spot, {access.value >> 8 * done});
            event.outcome = std::exchange(isFree, true);
            event.bytes = static_cast<u8>(bytes);
            done += shelves_.all()[spot.buffer].field.bytes();
        }
    }

    const Playback& playback_;
    const std::vector<Access>& accesses_;
    Frame& frame_;
    Shelves& shelves_;
    const CapturedLaunch& launch_;
    std::vector<Entry> entries_;
    /// By thread, once it has shuffled a key.
    std::unordered_map<u64, Spot> lanes_;
    /// By buffer and lane: the element or the bits that it offered last.
    std::unordered_map<u64, u64> offers_;
};

/// The access's own event, or else the last that its thread made before it.
u32 eventOfWitness(const Frame& frame, std::span<const u32> accesses, const Witness& witness) {
    u32 found = none;
    for (u32 event = 0; event < accesses.size() && witness.access != none; ++event)
        if (accesses[event] <= witness.access && frame.events[event].block == witness.block &&
            frame.events[event].thread == witness.thread)
            found = event;
    return found;
}

} // namespace

std::vector<EventBits> addEvents(const Playback& playback, Frame& frame, Shelves& shelves) {
    return EventBuilder(playback, frame, shelves).run();
}

void markFindings(const Playback& playback, Frame& frame, Shelves& shelves, std::span<const u32> accesses) {
    const std::vector<Finding>& findings = playback.outline->program->findings;
    for (u32 number = 0; number < findings.size(); ++number) {
        const Finding& finding = findings[number];
        if (finding.pass != frame.pass)
            continue;
        FindingMark mark{number, eventOfWitness(frame, accesses, finding.witness),
                         eventOfWitness(frame, accesses, finding.other)};
        if (finding.index && mark.event != none && accesses[mark.event] == finding.witness.access) {
            mark.buffer = frame.events[mark.event].buffer;
            mark.index = static_cast<std::int32_t>(frame.events[mark.event].index);
        } else if (finding.index && finding.array != none && !playback.isShared(finding.array)) {
            mark.buffer = shelves.bufferOf(finding.array, none);
            mark.index = *finding.index - shelves.all()[mark.buffer].firstCell;
        }
        frame.findings.push_back(mark);
    }
}

} // namespace sortscope
