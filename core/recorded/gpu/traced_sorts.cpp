#include "core/recorded/gpu/traced_sorts.h"

#include <algorithm>
#include <set>

namespace sortscope {
namespace {

constexpr std::size_t mostLengths = 6;
constexpr std::size_t mostOpenArrivals = 256;
constexpr u32 longestLookAhead = 256;

class SortSearch {
public:
    SortSearch(const ProcessTrace& trace, bool isCutShort) : trace_(trace), isCutShort_(isCutShort) {}

    TracedSorts run() && {
        for (u32 pass = 1; pass <= trace_.lastPass(); ++pass) {
            const TracedLaunch& launch = trace_.launch(pass);
            noteArrivals(launch);
            std::erase_if(followed_, [&](const KeyPath& path) { return path.lastPass() < pass; });
            if (launch.kind == TracedLaunch::Kind::Gap || (!launch.isOwn() && !launch.record.isNamed))
                continue;
            for (auto& [extent, isTried] : arrivals_)
                if (!isTried && (launch.pointsInto(extent) || launch.changesAny(extent)) && !isFollowed(extent.begin))
                    isTried = !tryArrival(extent, pass);
            for (const TracedChange& change : launch.changes)
                if (!isFollowed(change.bytes.begin))
                    keep(traceBack(pass, change));
        }
        return choose();
    }

private:
    /// Bytes that the host has put there, and that are still as it left them.
    struct Arrival {
        Extent extent;
        bool isTried = false;
    };

    void noteArrivals(const TracedLaunch& launch) {
        std::optional<Extent> last;
        for (const TracedCopy& copy : launch.copies) {
            if (copy.kind == Transfer::Kind::Download)
                continue;
            const bool joins = last && copy.kind == Transfer::Kind::Upload && last->end == copy.extent.begin;
            last = Extent{joins ? last->begin : copy.extent.begin, copy.extent.end};
            std::erase_if(arrivals_, [&](const Arrival& arrival) { return arrival.extent.overlaps(*last); });
            if (copy.kind == Transfer::Kind::Fill)
                last.reset();
            else if (last->size() >= 2 && last->size() <= mostCapturedBytes)
                arrivals_.push_back({*last});
            if (arrivals_.size() > mostOpenArrivals)
                arrivals_.erase(arrivals_.begin());
        }
    }

    /// Returns whether it was sorted into another buffer, and so may be the input of a later sort too.
    bool tryArrival(Extent extent, u32 pass) {
        std::optional<TracedSort> sort = judgePath(extent, pass);
        const bool staysInput = sort && sort->path.firstMove > 0 &&
                                trace_.memory.areEqual(sort->path.input, {extent, sort->path.result().time});
        keep(std::move(sort));
        return staysInput;
    }

    bool isFollowed(Address address) const {
        return std::ranges::any_of(followed_, [&](const KeyPath& path) {
            return std::ranges::any_of(path.regions,
                                       [&](Address start) { return path.region(start).contains(address); });
        });
    }

    /// In place, a launch need not change the last keys. One of the next launches will, unless they are the greatest.
    u64 reachInPlace(u32 pass, const TracedChange& change) const {
        Address end = change.bytes.end;
        for (u32 later = pass + 1; later <= lesser(trace_.lastPass(), pass + longestLookAhead); ++later) {
            const TracedLaunch& launch = trace_.launch(later);
            if ((!launch.isOwn() && !launch.record.isNamed) ||
                std::ranges::any_of(launch.copies, [](const TracedCopy& copy) { return copy.extent.size() > 64; }))
                break;
            for (const TracedChange& next : launch.changes)
                end = next.start == change.start ? std::max(end, next.bytes.end) : end;
        }
        return end - change.start;
    }

    /// A change ends early where the last bytes stay the same. These are the lengths that the buffer may really have.
    std::vector<u64> lengthsFrom(const TracedLaunch& launch, Address source, Address target, u64 least) const {
        const u64 room = std::min({trace_.allocationOf(source).end - source, trace_.allocationOf(target).end - target,
                                   source == target ? mostCapturedBytes : std::min(mostCapturedBytes, 2 * least + 64)});
        std::set<u64> known = {trace_.allocationOf(source).end - source};
        for (const u64 number : launch.numbers)
            for (const u64 stride : {1, 2, 4, 8, 12, 16})
                known.insert(number * stride);
        for (const TracedPointer& pointer : launch.pointers)
            known.insert(pointer.address - source);
        std::vector<u64> lengths;
        for (const Arrival& arrival : arrivals_)
            if (arrival.extent.begin == source)
                lengths.push_back(arrival.extent.size());
        for (auto length = known.lower_bound(least); length != known.end() && lengths.size() < mostLengths; ++length)
            if (*length <= 2 * least + 64 || *length == room)
                lengths.push_back(*length);
        for (const u64 stride : {4, 8})
            lengths.push_back((least + stride - 1) / stride * stride);
        std::erase_if(lengths, [&](u64 length) { return length < std::max<u64>(least, 2) || length > room; });
        return lengths;
    }

    /// The path of keys that this change is the first to reorder.
    std::optional<TracedSort> traceBack(u32 pass, const TracedChange& change) {
        const TracedLaunch& launch = trace_.launch(pass);
        std::vector<Address> sources = {change.start};
        for (const TracedPointer& pointer : launch.pointers)
            if (std::ranges::count(sources, pointer.address) == 0 && !isFollowed(pointer.address))
                sources.push_back(pointer.address);
        std::optional<TracedSort> best;
        for (const Address source : sources) {
            const u64 least = source == change.start ? reachInPlace(pass, change) : change.bytes.end - change.start;
            for (const u64 length : lengthsFrom(launch, source, change.start, least)) {
                const Extent input{source, source + length};
                if (!findKeysIn(trace_.memory, {input, hostTime(pass - 1)}, {input.at(change.start), launchTime(pass)}))
                    continue;
                std::optional<TracedSort> sort = judgePath(input, pass);
                if (sort && sort->order.isSorted)
                    return sort;
                if (sort && (!best || (sort->order.isPermutation && !best->order.isPermutation)))
                    best = std::move(sort);
            }
        }
        return best ? best : findArgsort(pass, change);
    }

    /// One launch may write all indices in their final order.
    std::optional<TracedSort> findArgsort(u32 pass, const TracedChange& change) const {
        const TracedLaunch& launch = trace_.launch(pass);
        for (const u64 length : lengthsFrom(launch, change.start, change.start, change.bytes.end - change.start)) {
            const MemoryView indices{{change.start, change.start + length}, launchTime(pass)};
            if (!launch.isOwn() || length % 4 != 0 || !lookLikeIndices(trace_.memory, indices))
                continue;
            TracedSort sort{{indices, {change.start}, pass, {{change.start, change.start}}, pass}};
            findFixedKeys(sort);
            // The first launch of an argsort numbers the keys, which may be in order already.
            if (sort.fixedKeys && !countsUp(indices))
                return sort;
        }
        return std::nullopt;
    }

    bool countsUp(MemoryView cells) const {
        const KeyBits first = KeyField{KeyType::UInt32}.read(trace_.memory.readStart(cells, orderSampleBytes));
        return first.size() >= 2 && first.back() + 1 == first.size() &&
               std::ranges::is_sorted(first, std::less_equal());
    }

    std::optional<TracedSort> judgePath(Extent input, u32 pass) const {
        std::optional<TracedSort> sort;
        for (const bool mayLoseKeys : {false, true}) {
            if (sort && (sort->order.isSorted || !trace_.launch(pass).isOwn()))
                break;
            KeyPath path = followKeys(trace_, input, pass, mayLoseKeys);
            if (path.stations.empty())
                break;
            const KeyOrder order = judgeOrder(trace_.memory, path.input, path.result(), path.stations.back().code,
                                              trace_.launch(greater(path.firstMove, pass)));
            sort = {std::move(path), order};
        }
        if (sort && sort->path.firstMove > 0 && sort->order.isPermutation && countsUp(sort->path.input))
            findFixedKeys(*sort);
        return sort;
    }

    /// The path is that of indices, which may order keys that stay where they are.
    void findFixedKeys(TracedSort& sort) const {
        const KeyPath& path = sort.path;
        const KeyBits order = KeyField{KeyType::UInt32}.read(readSample(trace_.memory, path.result()));
        const TracedLaunch& launch = trace_.launch(path.firstMove);
        for (const TracedPointer& pointer : launch.pointers) {
            const auto arrival =
                std::ranges::find(arrivals_, pointer.address, [](const Arrival& each) { return each.extent.begin; });
            for (const u32 stride : {4, 8, 2, 1}) {
                const u64 indices = path.input.extent.size() / 4;
                const Extent keys = arrival != arrivals_.end()
                                        ? arrival->extent
                                        : Extent{pointer.address, pointer.address + indices * stride};
                const u64 n = keys.size() / stride;
                if (n > indices || 2 * n <= indices || keys.end > trace_.allocationOf(keys.begin).end ||
                    keys.size() > mostCapturedBytes || keys.overlaps(path.input.extent) || launch.changesAny(keys))
                    continue;
                std::string cells;
                for (const u64 origin : std::span(order).first(indices == order.size() ? n : order.size()))
                    cells += trace_.memory.read(
                        {keys.within({keys.begin + origin * stride, keys.begin + (origin + 1) * stride}),
                         path.input.time});
                for (const KeyOrder& found : rankOrders(cells, n * stride, launch, false))
                    if (found.isSorted && found.share > 0 && found.field.bytes() == stride &&
                        found.field.stride == stride) {
                        sort.order = {found.field, 1, true, true};
                        sort.fixedKeys = Extent{keys.begin, keys.begin + n * stride};
                        return;
                    }
            }
        }
    }

    bool isNamed(const KeyPath& path) const {
        for (u32 pass = path.firstPass; pass <= path.lastPass(); ++pass)
            if (trace_.launch(pass).record.isNamed && path.isTouchedBy(trace_.launch(pass)))
                return true;
        return false;
    }

    bool isFetched(const KeyPath& path) const {
        return std::ranges::any_of(trace_.copiesAfter(path.lastPass()), [&](const TracedCopy& copy) {
            return copy.kind == Transfer::Kind::Download && copy.extent.begin == path.result().extent.begin;
        });
    }

    KeyOrder inputOrder(const TracedSort& sort) const {
        return orderOf(sort.order.field, trace_.memory.readStart(sort.path.input, orderSampleBytes));
    }

    /// A transpose and a shuffle reorder too.
    bool isSort(const TracedSort& sort) const {
        if (sort.n() < 2 || sort.n() > maxElements)
            return false;
        if (sort.path.firstMove == 0)
            return sort.order.isSorted
                       ? isNamed(sort.path) || (sort.order.share > 0 && sort.n() > 3 && isFetched(sort.path))
                       : isNamed(sort.path) && sort.n() >= 8 && isFetched(sort.path);
        if (isNamed(sort.path) || (isCutShort_ && sort.path.reachesEnd && sort.order.isPermutation))
            return true;
        return sort.order.isPermutation &&
               (sort.order.isSorted ? sort.n() > 3
                                    : sort.n() >= 16 && sort.order.share >= 0.75 && inputOrder(sort).share < 0.65);
    }

    void keep(std::optional<TracedSort> sort) {
        if (!sort)
            return;
        if (sort->path.firstMove > 0 && (sort->order.isPermutation || isNamed(sort->path)))
            followed_.push_back(sort->path);
        if (isSort(*sort))
            candidates_.push_back(std::move(*sort));
    }

    /// From the last launch back: those that touch the keys, and those that feed these. Before the first move, the
    /// first launch that does neither is no part of the sort.
    std::vector<u32> launchesOf(const TracedSort& sort, const std::vector<bool>& isTaken) const {
        const KeyPath& path = sort.path;
        const u32 core = path.firstMove > 0 ? path.firstMove : path.firstPass;
        const Extent keys = sort.fixedKeys.value_or(path.region(path.stationOf(core).before));
        std::set<Address> buffers;
        std::vector<u32> passes;
        for (u32 pass = path.lastPass(); pass > 0; --pass) {
            const TracedLaunch& launch = trace_.launch(pass);
            const bool feeds = std::ranges::any_of(launch.changes, [&](const TracedChange& change) {
                const auto used = buffers.lower_bound(change.start);
                return used != buffers.end() && *used < change.bytes.end;
            });
            const bool sharesBuffer = std::ranges::any_of(
                launch.pointers, [&](const TracedPointer& pointer) { return buffers.contains(pointer.address); });
            const bool isSortLike = launch.isOwn() || launch.record.isNamed;
            const bool makesInput = pass < (sort.fixedKeys ? core : path.firstPass) && launch.changesAny(keys);
            const bool isEarlierSort =
                pass < path.firstPass && !sort.fixedKeys && launch.changesAny(path.result().extent);
            const bool isMember =
                !isTaken[pass] && (feeds || ((sharesBuffer || path.isTouchedBy(launch)) && isSortLike));
            if (pass < core && (!isMember || makesInput || isEarlierSort || launch.kind != TracedLaunch::Kind::Kernel))
                break;
            if (!isMember && launch.kind == TracedLaunch::Kind::Kernel && pass < path.lastPass())
                continue;
            passes.push_back(pass);
            for (const TracedPointer& pointer : launch.pointers)
                buffers.insert(pointer.address);
            if (pass <= path.firstPass && std::ranges::any_of(launch.copies, [&](const TracedCopy& copy) {
                    return copy.kind != Transfer::Kind::Download && copy.extent.overlaps(keys);
                }))
                break;
        }
        std::ranges::reverse(passes);
        return passes;
    }

    /// Values, indices and queues are reordered along with the keys, by the same launches.
    TracedSorts choose() {
        std::vector<std::tuple<bool, bool, bool, double, u64, bool>> merits;
        std::vector<u32> ranking;
        for (const TracedSort& sort : candidates_) {
            const bool moves = sort.path.firstMove > 0;
            const KeyOrder before = inputOrder(sort);
            ranking.push_back(static_cast<u32>(merits.size()));
            merits.emplace_back(sort.order.isSorted && moves, !sort.fixedKeys, sort.order.isSorted || moves,
                                sort.order.isSorted ? 1 : sort.order.share - before.share, sort.n(), !before.isSorted);
        }
        std::ranges::stable_sort(ranking, std::greater(), [&](u32 number) { return merits[number]; });
        TracedSorts found;
        std::vector<bool> isTaken(trace_.lastPass() + 1);
        for (const u32 number : ranking) {
            TracedSort& sort = candidates_[number];
            const u32 core = greater(sort.path.firstMove, sort.path.firstPass);
            if (isTaken[core] || isTaken[sort.path.lastPass()])
                continue;
            sort.passes = launchesOf(sort, isTaken);
            for (const u32 pass : sort.passes)
                isTaken[pass] = trace_.launch(pass).kind != TracedLaunch::Kind::Gap;
            if (sort.order.field.bytes() == 2 && trace_.launch(core).name->hasHalfFloats)
                found.sawHalfFloats = true;
            else if (found.sorts.size() == mostRecordedSorts)
                ++found.leftOut;
            else
                found.sorts.push_back(std::move(sort));
        }
        std::ranges::sort(found.sorts, {}, [](const TracedSort& sort) { return sort.passes.front(); });
        return found;
    }

    const ProcessTrace& trace_;
    const bool isCutShort_;
    std::vector<Arrival> arrivals_;
    /// Those that have not ended yet.
    std::vector<KeyPath> followed_;
    std::vector<TracedSort> candidates_;
};

} // namespace

TracedSorts findTracedSorts(const ProcessTrace& trace, bool isCutShort) {
    return SortSearch(trace, isCutShort).run();
}

std::optional<Address> findSource(const ProcessTrace& trace, u32 pass, Extent target) {
    const Census census = trace.memory.census({target, launchTime(pass)});
    for (const TracedPointer& pointer : trace.launch(pass).pointers)
        if (const Extent source = target.at(pointer.address);
            source.end <= trace.allocationOf(source.begin).end &&
            trace.memory.census({source, hostTime(pass - 1)}) == census)
            return source.begin;
    return std::nullopt;
}

} // namespace sortscope
