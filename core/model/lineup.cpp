#include "core/model/lineup.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace sortscope {
namespace {

/// In elements times passes.
constexpr u64 countedForLineup = 1 << 18;
constexpr double sameProgress = 1e-9;

/// A dump is checked row by row, and a program with as many launches as its partner is a version of it.
bool goByNumber(const Outline& first, const Outline& second) {
    const auto isDump = [](const Outline& outline) { return !outline.can.rerun && !outline.program; };
    return isDump(first) || isDump(second) ||
           ((first.program || second.program) && first.lastPass() == second.lastPass());
}

bool launchAlike(const Outline& first, const Outline& second) {
    const auto nameOf = [](const PassInfo& pass) { return std::tie(pass.kernel, pass.group, pass.detail); };
    return std::ranges::equal(first.passes, second.passes, {}, nameOf, nameOf);
}

bool growsRuns(const Outline& outline) {
    return std::ranges::all_of(outline.passes, [](const PassInfo& pass) { return pass.runLength > 0; });
}

/// What each pass does for the sort: its comparisons, or where they say nothing, as much as any other that moves keys.
std::vector<double> effortsOf(const Run& run, bool isCounted) {
    const std::vector<PassInfo>& passes = run.outline()->passes;
    const auto& metrics = run.metrics();
    for (u32 pass = 0; pass < passes.size(); ++pass)
        isCounted = isCounted && metrics[pass].counts &&
                    (!movesElements(passes[pass].shape) || metrics[pass].counts->comparisons > 0);
    std::vector<double> efforts(passes.size());
    for (u32 pass = 0; pass < passes.size(); ++pass)
        if (movesElements(passes[pass].shape))
            efforts[pass] = isCounted ? static_cast<double>(metrics[pass].counts.value_or(Counts()).comparisons) : 1;
    return efforts;
}

/// From 0 to 1 after each pass. With `byRuns` every doubling of the sorted runs counts the same.
std::vector<double> progressOf(const Run& run, bool byRuns, bool isCounted) {
    const Outline& outline = *run.outline();
    const std::vector<double> efforts = effortsOf(run, isCounted);
    std::vector<double> progress(outline.passes.size());
    // The passes that work towards one length of run share the way there by their efforts.
    for (u32 first = 1, end = 1; first <= outline.lastPass(); first = end) {
        const u32 length = outline.passes[first].runLength;
        double all = 0;
        for (; end <= outline.lastPass() && (!byRuns || outline.passes[end].runLength == length); ++end)
            all += efforts[end];
        const double goal =
            end > outline.lastPass() || length >= outline.n ? 1 : std::log2(length) / ceilLog2(outline.n);
        double done = 0;
        for (u32 pass = first; pass < end; ++pass)
            progress[pass] = std::lerp(progress[first - 1], goal, all > 0 ? (done += efforts[pass]) / all : 0);
    }
    return progress;
}

} // namespace

u32 Lineup::lastPassOf(const Outline& first, const Outline& second) {
    return goByNumber(first, second) ? greater(first.lastPass(), second.lastPass()) : first.lastPass();
}

Lineup::Lineup(Run& first, Run& second, const Progress& progress)
    : passes_(lastPassOf(*first.outline(), *second.outline()) + 1) {
    const Outline& left = *first.outline();
    const Outline& right = *second.outline();
    if (goByNumber(left, right) || launchAlike(left, right)) {
        for (u32 pass = 0; pass <= lastPass(); ++pass)
            passes_[pass] = lesser(pass, right.lastPass());
        return;
    }
    const auto isSmall = [](const Outline& each) { return u64{each.length} * each.passes.size() <= countedForLineup; };
    const bool isCounted = isSmall(left) && isSmall(right);
    if (isCounted) {
        first.measure(none, progress);
        second.measure(none, progress);
    }
    const bool byRuns = growsRuns(left) && growsRuns(right);
    const std::vector<double> own = progressOf(first, byRuns, isCounted);
    const std::vector<double> other = progressOf(second, byRuns, isCounted);
    u32 shown = 0;
    for (u32 pass = 1; pass <= lastPass(); ++pass) {
        // A pass that moves no key is shown only beside its like.
        const PassShape shape = left.passes[pass].shape;
        if (!movesElements(shape)) {
            shown += shown < right.lastPass() && right.passes[shown + 1].shape == shape;
        } else {
            for (u32 next = shown + 1; next <= right.lastPass() && other[next] <= own[pass] + sameProgress; ++next)
                shown = movesElements(right.passes[next].shape) ? next : shown;
        }
        passes_[pass] = pass == lastPass() ? right.lastPass() : shown;
    }
}

} // namespace sortscope
