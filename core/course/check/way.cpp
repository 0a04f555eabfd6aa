#include "core/course/check/way.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// The block size of the networks that are only played here.
constexpr u32 layerThreads = 256;
/// Listing a run's comparators takes much memory.
constexpr u32 maxKeysForComparators = 1U << 16;

Way withTieRule(Way way, const std::string& rule) {
    way.convention += way.convention.empty() ? "ties" : "+ties";
    way.description += (way.description.empty() ? "the other tie rule: " : ", and the other tie rule: ") + rule;
    way.otherTieRules = {};
    return way;
}

/// `upwards` and `downwards` say whether the comparators that point that way swap equal keys.
auto playNetwork(const Comparators& comparators, const Observation& seen, bool upwards, bool downwards) {
    return [=, &ranks = seen.ranks](u32 pass, Arrangement& origins) {
        for (const auto [first, last] : comparators(pass))
            if (greater(first, last) < origins.size() &&
                ranks[origins[first]] + u32{first < last ? upwards : downwards} > ranks[origins[last]])
                std::swap(origins[first], origins[last]);
    };
}

auto networkTieRules(const Comparators& comparators, const Observation& seen) {
    return [comparators, &seen](const Way& base) {
        std::vector<Way> ways;
        const auto add = [&](bool ascending, bool descending, const char* which) {
            ways.push_back(withTieRule(base, fmt::format("{} swap equal keys", which)));
            ways.back().play = playNetwork(comparators, seen, seen.descending ? descending : ascending,
                                           seen.descending ? ascending : descending);
        };
        add(true, true, "comparators");
        add(false, true, "descending comparators, as in NVIDIA's sample,");
        add(true, false, "ascending comparators");
        return ways;
    };
}

/// Where every merge lets the right run win, equal keys stand in each run in the reverse of their first order.
void sortRuns(const std::vector<Range>& runs, const Observation& seen, bool rightWinsTies, Arrangement& origins) {
    for (const Range run : runs)
        std::stable_sort(origins.begin() + run.begin, origins.begin() + run.end, [&](u32 a, u32 b) {
            return seen.ranks[a] != seen.ranks[b] ? seen.ranks[a] < seen.ranks[b] : rightWinsTies && a > b;
        });
}

auto mergeTieRules(std::function<std::vector<Range>(u32 pass)> runsOf, const Observation& seen) {
    return [runsOf = std::move(runsOf), &seen](const Way& base) {
        Way way = withTieRule(base, "a merge takes the right run on a tie, which sorts but is not stable");
        way.play = [runsOf, &seen](u32 pass, Arrangement& origins) { sortRuns(runsOf(pass), seen, true, origins); };
        return std::vector{way};
    };
}

std::optional<Owner> ownerInRun(Run& run, u32 pass, u32 index, const Progress& progress) {
    const PassInfo& info = run.outline()->passes[pass];
    // In shared memory or in fused layers, a key goes through many threads' hands.
    if (info.shape != PassShape::Layer && (info.launch.sharedBytes > 0 || info.shape == PassShape::Layers))
        return std::nullopt;
    if (info.shape == PassShape::Layer) {
        for (const Event& event : run.comparators(pass, progress))
            if (event.index == index || event.other == index)
                return Owner{event.block, event.thread, WirePair{event.index, event.other}};
        return std::nullopt;
    }
    const Frame frame = run.frame(pass, {.range = {index, index + 1}}, Logging::InView, progress);
    for (const Event& event : frame.events) {
        const bool swaps = event.kind == EventKind::Swap;
        if (event.buffer == frame.target && (swaps || event.kind == EventKind::Store) &&
            (event.index == index || (swaps && event.other == index)))
            return Owner{event.block, event.thread, {}};
    }
    return std::nullopt;
}

} // namespace

Owner inUsersGrid(Owner owner, const LaunchShape& launch, u32 blockSize) {
    if (blockSize == 0 || launch.sharedBytes > 0)
        return owner;
    const u32 t = owner.block * launch.threads + owner.thread;
    return {t / blockSize, t % blockSize, owner.comparator};
}

Way named(Way way, std::string convention, std::string description) {
    way.convention = std::move(convention);
    way.description = std::move(description);
    return way;
}

Way runWay(const std::shared_ptr<Run>& run, const Observation& seen, const Progress& progress) {
    const Outline& outline = *run->outline();
    const auto chunksOf = [run, &progress](u32 pass, PassShape shape) {
        std::vector<Range> ranges;
        if (run->outline()->passes[pass].shape == shape)
            for (const Chunk& chunk : run->row(pass, Viewport::everything(), progress).chunks)
                if (shape != PassShape::Scatter || !chunk.label.empty())
                    ranges.push_back(chunk.range);
        return ranges;
    };
    Way way{.passes = outline.passes, .resumes = false};
    way.play = [run, &progress](u32 pass, Arrangement& origins) {
        origins = run->row(pass, {.maxElements = none, .columns = 1}, progress).values;
    };
    way.owner = [run, &progress](u32 pass, u32 index) { return ownerInRun(*run, pass, index, progress); };
    way.buckets = [chunksOf](u32 pass, const Arrangement&) { return chunksOf(pass, PassShape::Scatter); };
    if (algorithmOf(outline).isNetwork && outline.n <= maxKeysForComparators) {
        const auto comparators = [run, &progress](u32 pass) {
            std::vector<WirePair> pairs;
            for (const Event& event : run->comparators(pass, progress))
                pairs.push_back({event.index, event.other});
            return pairs;
        };
        way.otherTieRules = networkTieRules(comparators, seen);
    } else if (algorithmOf(outline).stable && outline.passes.back().shape == PassShape::Merge) {
        way.otherTieRules = mergeTieRules([chunksOf](u32 pass) { return chunksOf(pass, PassShape::Merge); }, seen);
    }
    return way;
}

Way networkWay(std::vector<PassInfo> passes, Comparators comparators, const Observation& seen) {
    Way way{.passes = std::move(passes), .play = playNetwork(comparators, seen, false, false)};
    for (PassInfo& pass : way.passes)
        pass.launch.threads = layerThreads;
    way.otherTieRules = networkTieRules(comparators, seen);
    way.owner = [comparators = std::move(comparators), &seen](u32 pass, u32 index) -> std::optional<Owner> {
        const std::vector<WirePair> pairs = comparators(pass);
        for (u32 t = 0; t < pairs.size() && pairs.size() <= seen.ranks.size() / 2; ++t)
            if (const auto [first, last] = pairs[t];
                (first == index || last == index) && greater(first, last) < seen.ranks.size())
                return Owner{t / layerThreads, t % layerThreads, pairs[t]};
        return std::nullopt;
    };
    return way;
}

Way mergeWay(const std::vector<MergePass>& passes, const Observation& seen) {
    const auto runsOf = [held = std::make_shared<std::vector<MergePass>>(passes)](u32 pass) {
        return (*held)[pass - 1].runs;
    };
    Way way{.otherTieRules = mergeTieRules(runsOf, seen)};
    way.play = [runsOf, &seen](u32 pass, Arrangement& origins) { sortRuns(runsOf(pass), seen, false, origins); };
    for (const MergePass& pass : passes)
        way.passes.push_back({.shape = PassShape::Merge, .detail = pass.label});
    return way;
}

Way digitWay(const std::vector<std::string>& labels, u32 radix, std::function<u32(u32 pass, u32 origin)> digit) {
    Way way;
    for (const std::string& label : labels)
        way.passes.push_back({.shape = PassShape::Scatter, .detail = label});
    way.play = [=](u32 pass, Arrangement& origins) {
        sortByDigit(origins, radix, [&](u32 origin) { return digit(pass, origin); });
    };
    way.buckets = [digit = std::move(digit)](u32 pass, const Arrangement& origins) {
        std::vector<Range> ranges;
        for (u32 index = 0; index < origins.size(); ++ranges.back().end, ++index)
            if (index == 0 || digit(pass, origins[index]) != digit(pass, origins[index - 1]))
                ranges.push_back({index, index});
        return ranges;
    };
    return way;
}

} // namespace sortscope
