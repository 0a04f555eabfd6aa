// What each launch of a user's program did, in words and numbers.

#include "core/base/text.h"
#include "core/recorded/play/playback.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <unordered_set>
#include <utility>

namespace sortscope {
namespace {

constexpr std::ptrdiff_t mostTablesUnused = 16;

struct LaunchSurvey {
    Counts counts;
    u64 comparators = 0;
    u64 keyStores = 0;
    u64 blindSwaps = 0;
    /// Its comparators are all in global memory, and no two share a cell.
    bool isOneLayer = true;
    /// By array that is not drawn as keys: the end of the cells that are used.
    std::map<u32, u32> tables;
    std::set<u32> tablesWritten;
    std::set<SourceLine> lines;
};

LaunchSurvey surveyLaunch(const Playback& playback, const CapturedLaunch& launch) {
    const Capture& capture = playback.capture;
    LaunchSurvey survey;
    std::unordered_set<u64> threads;
    std::unordered_map<u32, u64> barriers;
    std::unordered_set<u32> wires;
    std::vector<bool> isSiteSeen(capture.report.sites.size());
    u64 lastThread = ~u64{0};
    for (u32 number = launch.accesses.begin; number < launch.accesses.end; ++number) {
        const Access& access = capture.accesses[number];
        const Deed deed = playback.deedOf(number);
        if (access.kind >= AccessKind::Barrier)
            survey.counts.steps = std::max(survey.counts.steps, ++barriers[access.block]);
        const bool isComparator = deed == Deed::Keeps || deed == Deed::SwapsCompared;
        survey.counts.comparisons += isComparator || deed == Deed::Compares;
        survey.counts.swaps += deed == Deed::Swaps || deed == Deed::SwapsCompared;
        survey.blindSwaps += deed == Deed::Swaps;
        survey.comparators += isComparator;
        if (isComparator && survey.isOneLayer) {
            const auto [first, second] =
                deed == Deed::Keeps ? playback.namer->operandsOf(access) : std::pair(access.source, number);
            for (const Access& end : {capture.accesses[first], capture.accesses[second]})
                survey.isOneLayer &= !playback.isShared(end.array) && wires.insert(end.offset).second;
        }
        if (!access.touchesMemory() && access.kind != AccessKind::Shuffle)
            continue;
        if (!isSiteSeen[access.site] && capture.report.sites[access.site].isKnown())
            survey.lines.insert(capture.report.sites[access.site]);
        isSiteSeen[access.site] = true;
        if (const u64 thread = u64{access.block} << 16 | access.thread; std::exchange(lastThread, thread) != thread)
            threads.insert(thread);
        const bool isElement = playback.elementOf(number) != none;
        if (access.flags & Access::Missed)
            continue;
        if (access.kind == AccessKind::Shuffle) {
            if (!isElement)
                survey.tables[none] = launch.threads();
            continue;
        }
        const bool isGlobal = capture.arrays[access.array].space != ArraySpace::Shared;
        const bool holdsKeys =
            playback.trail &&
            (isGlobal ? playback.trail->regionOf(access.array,
                                                 access.offset / playback.trail->fieldOf(access.array).stride) != none
                      : playback.trail->tileOf(access.array).size() > 1 && isElement);
        survey.counts.globalBytes += isGlobal ? access.bytes : 0;
        if (!holdsKeys || !capture.arrays[access.array].type) {
            u32& cells = survey.tables[access.array];
            cells = isGlobal ? capture.arrays[access.array].cells()
                             : greater(cells, lesser(access.offset / capture.arrays[access.array].cellBytes + 1,
                                                     capture.arrays[access.array].cells()));
        }
        if (access.kind == AccessKind::Store && isGlobal && isElement && holdsKeys)
            ++survey.keyStores;
        else if (access.kind == AccessKind::Store && isGlobal && !holdsKeys)
            survey.tablesWritten.insert(access.array);
    }
    ++survey.counts.steps;
    survey.counts.activeThreads = threads.size();
    survey.counts.moves = survey.counts.swaps > 0 ? 2 * survey.counts.swaps : survey.keyStores;
    return survey;
}

/// A GPU shows only the buffers on both sides of a launch.
void describeChanges(const Playback& playback, u32 pass, const CapturedLaunch& launch, PassInfo& info) {
    std::vector<std::string> tables;
    bool changesKeys = false;
    for (const Stretch& change : launch.changes)
        if (playback.trail && playback.trail->regionOf(change.array, 0) == playback.stationOf(pass).after)
            changesKeys = true;
        else
            tables.push_back(playback.nameOf(change.array));
    std::vector<std::string> deeds;
    if (changesKeys) {
        const auto [before, after] = playback.stationOf(pass);
        deeds.push_back(before == after ? "rearranges " + playback.regionNames[after]
                                        : fmt::format("moves the keys from {} to {}", playback.regionNames[before],
                                                      playback.regionNames[after]));
    }
    if (!tables.empty())
        deeds.push_back(fmt::format("writes {}",
                                    fmt::join(std::span(tables).first(std::min<std::size_t>(tables.size(), 4)), ", ")) +
                        (tables.size() > 4 ? " and more" : ""));
    info.shape = changesKeys ? PassShape::Unknown : PassShape::Scan;
    info.purpose = !launch.unseen.empty()
                       ? fmt::format("This is {}: only the keys before and after are known", launch.unseen)
                   : deeds.empty() ? "The launch changes no buffer"
                                   : fmt::format("The launch {}", fmt::join(deeds, ", and "));
    if (launch.keysAreCoded)
        info.purpose += ". The keys lie there in a code that sorts by its bits, and are shown decoded";
}

/// Only what the log shows: a guess at the algorithm could be wrong.
void describeWork(const Playback& playback, u32 pass, const LaunchSurvey& survey, PassInfo& info) {
    const CapturedLaunch& launch = playback.capture.launches[playback.launchOf(pass) - 1];
    if (!playback.capture.device.empty() && launch.isFinished)
        return describeChanges(playback, pass, launch, info);
    if (!launch.isLogged || !launch.isFinished) {
        info.shape = PassShape::Unknown;
        info.purpose = !launch.isFinished ? playback.capture.device.empty() ? "The program stopped in this launch"
                                                                            : "The recording stopped in this launch"
                       : launch.accesses.empty()
                           ? "This launch was not logged, since the log was full: only its result is known"
                           : "The log became full in this launch, so only its first blocks have steps";
        return;
    }
    if (survey.keyStores == 0 && survey.counts.comparisons == 0) {
        std::set<std::string> names;
        for (const u32 array : survey.tablesWritten)
            names.insert(playback.nameOf(array));
        info.shape = PassShape::Scan;
        info.purpose = names.empty() ? "The threads write nothing to global memory"
                                     : fmt::format("The threads write {}", fmt::join(names, ", "));
        return;
    }
    const auto [before, after] = playback.stationOf(pass);
    const std::string& from = playback.regionNames[before];
    const std::string& to = playback.regionNames[after];
    if (survey.comparators > 0 && survey.comparators == survey.counts.comparisons && survey.blindSwaps == 0) {
        info.shape = survey.isOneLayer ? PassShape::Layer : PassShape::Layers;
        info.purpose = "The threads compare and swap pairs of keys from " + from;
    } else if (survey.counts.swaps > 0 || survey.keyStores == 0) {
        info.shape = PassShape::Partition;
        info.purpose =
            (survey.keyStores == 0 ? "The threads compare keys from " : "The threads rearrange the keys from ") + from;
    } else {
        info.shape = survey.counts.comparisons > 0 ? PassShape::Merge : PassShape::Scatter;
        info.purpose = before == after ? "The threads move keys from " + from
                                       : fmt::format("The threads move keys from {} to {}", from, to);
    }
}

u32 countTableLines(const Playback& playback, u32 pass, std::map<u32, u32> tables) {
    for (const u32 array : tablesShownIn(playback, pass))
        tables[array] = playback.capture.arrays[array].cells();
    u32 lines = 0;
    for (const auto& [array, cells] : tables) {
        const KeyField word = array == none ? KeyField() : playback.wordOf(array);
        const bool hasKeys = array != none && playback.trail && !playback.trail->keyCellsOf(array).empty();
        const bool isBesideKeys = hasKeys && (!playback.isShared(array) || word.stride > word.bytes());
        const u32 keyBytes = isBesideKeys ? lesser(playback.trail->fieldOf(array).bytes(), word.stride) : 0;
        const u32 ownCells =
            hasKeys && !isBesideKeys ? greater(cells - lesser(cells, playback.trail->tileOf(array).size()), 1) : cells;
        lines += (word.stride - keyBytes) / word.bytes() * lesser(divideUp(ownCells, 32), 4);
    }
    return lines;
}

/// "RadixSortOnesweep" for CUB's DeviceRadixSortOnesweepKernel.
std::string shortKernelName(const std::string& kernel) {
    constexpr std::string_view prefix = "Device";
    constexpr std::string_view suffix = "Kernel";
    return kernel.starts_with(prefix) && kernel.ends_with(suffix) && kernel.size() > prefix.size() + suffix.size()
               ? kernel.substr(prefix.size(), kernel.size() - prefix.size() - suffix.size())
               : kernel;
}

bool repeatsNeighbour(const Playback& playback, u32 pass) {
    const auto kernelOf = [&](u32 own) { return playback.capture.launches[playback.launchOf(own) - 1].kernel; };
    return (pass > 1 && kernelOf(pass - 1) == kernelOf(pass)) ||
           (pass < playback.passes.size() && kernelOf(pass + 1) == kernelOf(pass));
}

/// For each kernel, which of its arguments differ between its launches.
std::map<std::string, std::set<std::size_t>> varyingArguments(const Playback& playback) {
    std::map<std::string, const CapturedLaunch*> firsts;
    std::map<std::string, std::set<std::size_t>> varying;
    for (u32 pass = playback.passes.begin; pass < playback.passes.end; ++pass) {
        const CapturedLaunch& launch = playback.capture.launches[pass - 1];
        const auto& first = firsts.try_emplace(launch.kernel, &launch).first->second->arguments;
        for (std::size_t index = 0; index < std::min(first.size(), launch.arguments.size()); ++index)
            if (first[index] != launch.arguments[index])
                varying[launch.kernel].insert(index);
    }
    return varying;
}

} // namespace

std::vector<u32> tablesShownIn(const Playback& playback, u32 pass) {
    std::set<u32> arrays;
    if (pass > 0)
        for (const Stretch& change : playback.capture.launches[playback.launchOf(pass) - 1].changes)
            arrays.insert(change.array);
    for (const Transfer& copy : transfersAfter(playback.capture, playback.passes.begin - 1)) {
        const u32 array = copy.stretch.array;
        const u32 cells = playback.capture.arrays[array].cells();
        const bool goesWithKeys = playback.sort && cells >= playback.outline->n && cells <= playback.outline->length;
        if (copy.kind == Transfer::Kind::Upload &&
            (pass == 0 || (goesWithKeys && playback.trail->keyCellsOf(array).empty())))
            arrays.insert(array);
    }
    return {arrays.begin(), std::next(arrays.begin(), std::min<std::ptrdiff_t>(std::ssize(arrays), mostTablesUnused))};
}

void describePasses(Playback& playback) {
    Outline& outline = *playback.outline;
    outline.passes.push_back({.detail = "input",
                              .purpose = playback.sort
                                             ? playback.regionNames.front() +
                                                   withNumbers(" holds {} key{s} before the first launch", {outline.n})
                                             : "No keys were found, so the arrays are shown as tables"});
    playback.counts = {Counts()};
    outline.tableLines = countTableLines(playback, 0, {});
    auto varying = varyingArguments(playback);
    for (u32 pass = 1; pass <= playback.passes.size(); ++pass) {
        const CapturedLaunch& launch = playback.capture.launches[playback.launchOf(pass) - 1];
        const LaunchSurvey survey = surveyLaunch(playback, launch);
        std::vector<std::string> details;
        for (const std::size_t index : varying[launch.kernel])
            if (details.size() < 3 && index < launch.arguments.size())
                details.push_back(fmt::format("{} {}", launch.arguments[index].first, launch.arguments[index].second));
        if (launch.resumesParent)
            details.emplace_back("after its children");
        const std::string name = playback.capture.device.empty() ? launch.kernel : shortKernelName(launch.kernel);
        PassInfo info{.group = details.empty() ? "" : name,
                      .detail = details.empty() ? name : fmt::to_string(fmt::join(details, ", ")),
                      .kernel = launch.kernel,
                      .launch = {launch.blocks(), launch.threads(), launch.sharedBytes},
                      .origin = PassInfo::Origin{launch.grid,
                                                 launch.block,
                                                 launch.launchLine,
                                                 launch.firstLine,
                                                 launch.lastLineNumber,
                                                 {survey.lines.begin(), survey.lines.end()}}};
        // A library's kernels take turns, and their names say more than their arguments.
        if (!playback.capture.device.empty() && !details.empty() && !repeatsNeighbour(playback, pass))
            info.detail = std::exchange(info.group, {}) + ", " + info.detail;
        if (!launch.unseen.empty())
            info = {.detail = launch.unseen};
        describeWork(playback, pass, survey, info);
        if (pass == playback.passes.size() && playback.sort && playback.sort->isNoted && !playback.sort->result)
            info.purpose += ". The recording ends here, before the sort does";
        outline.passes.push_back(std::move(info));
        outline.tableLines = greater(outline.tableLines, countTableLines(playback, pass, survey.tables));
        outline.can.step |= !launch.accesses.empty();
        playback.counts.push_back(launch.isLogged ? std::optional(survey.counts) : std::nullopt);
    }
}

} // namespace sortscope
