#include "core/course/check/fit.h"

#include <QRegularExpression>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <set>

namespace sortscope {
namespace {

/// Beyond this, the number of passes in a launch is only taken from the first launch.
constexpr u32 mostFusedPasses = 8;
/// So many rows after the wrong one are asked which way the program follows.
constexpr std::size_t mostWitnesses = 3;

/// The pass that each row may stand for, as far as it reaches, and why.
struct Placement {
    std::vector<u32> passes;
    bool labelled = false;
    bool rowsCounted = false;
    bool labelsCounted = false;
    /// It leaves out no pass that moves keys.
    bool complete = false;
};

std::vector<u32> numbersIn(const std::string& label) {
    static const QRegularExpression digits(R"(\d+)");
    std::vector<u32> numbers;
    for (const QRegularExpressionMatch& match : digits.globalMatch(QString::fromStdString(label)))
        numbers.push_back(match.captured().toUInt());
    return numbers;
}

/// Labels such as "k=4 j=2" hold the same numbers as "size 4, stride 2". Empty unless all rows have one, apart from the
/// input and the result.
std::vector<u32> passesByLabel(const Way& way, const Dump& dump) {
    std::map<std::vector<u32>, u32> passOf;
    for (u32 pass = 1; pass <= way.lastPass(); ++pass)
        if (way.passes[pass].shape == PassShape::Layer && !way.passes[pass].group.empty())
            passOf.emplace(numbersIn(way.passes[pass].label()), pass);
    std::vector<u32> passes;
    bool named = false;
    for (const DumpRow& row : dump.rows) {
        std::vector<u32> numbers = numbersIn(row.label);
        if (numbers.size() == 3)
            numbers.erase(numbers.begin());
        const auto found = passOf.find(numbers);
        named |= found != passOf.end();
        if (found != passOf.end() && (passes.empty() || found->second > passes.back()))
            passes.push_back(found->second);
        else if (passes.empty() || (&row == &dump.rows.back() && numbers.size() < 2))
            passes.push_back(passes.empty() ? 0 : way.lastPass());
        else
            return {};
    }
    return named ? passes : std::vector<u32>();
}

/// By row: the number in a label that counts launches, or `none`. Only "pass 3" and the like may jump, since "shift 4"
/// or "width 4" counts something else.
std::vector<u32> countersOf(const Dump& dump) {
    static const QRegularExpression counts(R"(\b(pass|launch|phase)\W*\d)", QRegularExpression::CaseInsensitiveOption);
    std::vector<u32> counters;
    for (const DumpRow& row : dump.rows) {
        const std::vector<u32> numbers = numbersIn(row.label);
        const u32 last = counters.empty() ? none : counters.back();
        counters.push_back(numbers.size() == 1 ? numbers[0] : none);
        if (last != none && counters.back() != none && counters.back() != last + 1 &&
            (counters.back() <= last || !matches(counts, row.label)))
            return {};
    }
    return counters;
}

/// When programs print: after each launch, each that moves keys, each group, or each launch of several passes.
/// The value says whether the schedule is complete.
std::map<Schedule, bool> schedulesOf(const Fit& fit) {
    const std::vector<PassInfo>& passes = fit.way.passes;
    Schedule all = {0};
    Schedule moving = {0};
    Schedule groups = {0};
    for (u32 pass = 1; pass < passes.size(); ++pass) {
        all.push_back(pass);
        if (movesElements(passes[pass].shape))
            moving.push_back(pass);
        if (pass + 1 == passes.size() || passes[pass].group.empty() || passes[pass].group != passes[pass + 1].group)
            groups.push_back(pass);
    }
    std::map<Schedule, bool> schedules = {{all, true}, {moving, true}, {groups, false}};
    for (const Schedule& schedule : fit.way.schedules)
        schedules.emplace(schedule, true);
    const auto addFused = [&](std::size_t first, std::size_t each) {
        Schedule fused = {0};
        for (std::size_t i = first; i + 1 < moving.size(); i += each)
            fused.push_back(moving[i]);
        fused.push_back(moving.back());
        schedules.emplace(std::move(fused), false);
    };
    const auto shown = std::ranges::find_if(fit.passes, [](Range range) { return range.begin > 0; });
    for (u32 count = 2; count + 1 < moving.size(); ++count) {
        const bool isFirstRow = shown != fit.passes.end() && shown->contains(moving[count]);
        if (count <= mostFusedPasses || (isFirstRow && moving[count] < shown->begin + mostFusedPasses))
            addFused(count, count);
        // The first launch sorts a tile, and each later one merges two runs, or four.
        for (u32 each = 1; each <= 2 && passes.back().shape == PassShape::Merge; ++each)
            if (count <= mostFusedPasses || isFirstRow)
                addFused(count, each);
    }
    return schedules;
}

std::vector<Placement> placementsOf(const Fit& fit, const Dump& dump, const Observation& seen,
                                    const std::vector<u32>& counters) {
    std::vector<Placement> placements = {{.passes = passesByLabel(fit.way, dump), .labelled = true}};
    const std::size_t rows = seen.rows.size();
    const bool repeatsResult = rows > 2 && seen.rows[rows - 1] == seen.rows[rows - 2];
    const bool mayShowInput = fit.passes.empty() || fit.passes[0].begin == 0;
    for (const auto& [schedule, complete] : schedulesOf(fit)) {
        for (u32 offset = 0; offset <= 1; ++offset) {
            // The first row is the input, or the first launch.
            const std::size_t room = schedule.size() - offset;
            if (offset == 0 ? mayShowInput : fit.passes.empty() || !mayShowInput)
                placements.push_back(
                    {.passes = {schedule.begin() + offset, schedule.end()},
                     .rowsCounted = rows > 2 && (rows == room || (complete && repeatsResult && rows == room + 1)),
                     .complete = complete});
            // The labels count from 1, or from 0. A right row has to show which.
            Placement counted{.complete = complete};
            for (u32 row = 0; row < counters.size(); ++row) {
                const u64 place = counters[row] == none && row == 0 ? 0 : u64{counters[row]} + offset;
                if (place >= schedule.size())
                    break;
                counted.passes.push_back(schedule[place]);
                counted.labelsCounted |= place > 0 && row < fit.rightRows() && fit.passes[row].begin > 0;
            }
            if (counted.labelsCounted)
                placements.push_back(std::move(counted));
        }
    }
    return placements;
}

/// The first row that does not stand where the placement has it.
u32 firstMisplacedRow(const Placement& placement, const Fit& fit, u32 row = 0) {
    while (row < fit.rightRows() && row < placement.passes.size() && fit.passes[row].contains(placement.passes[row]))
        ++row;
    return row;
}

/// Whether these passes lead from the wrong row to a later one.
bool leadsOn(const Way& way, const Observation& seen, u32 row, u32 later, Range passes) {
    Arrangement origins;
    for (const u32 rank : seen.rows[row].ranks)
        if (rank <= seen.paddingRank)
            origins.push_back(seen.firstOrigins[rank]);
    if (!way.resumes || origins.size() != seen.ranks.size())
        return false;
    for (u32 pass = passes.begin; pass < passes.end; ++pass)
        way.play(pass, origins);
    return seen.matches(later, origins, Compared::Keys);
}

/// Weighs the placements that get as far as the wrong row. `leastDistance` falls to the fewest cells in which that row
/// differs from any pass.
std::vector<Candidate> candidatesOf(const Fit& fit, std::vector<Placement> placements, const Observation& seen, u32 row,
                                    u32& leastDistance, const Progress& progress) {
    const Way& way = fit.way;
    const bool wayIsShown = row > 0 && fit.passes[row - 1].begin > 0;
    // A sorted row would follow from any way.
    std::vector<u32> witnesses;
    for (u32 later = row + 1; later < seen.rows.size() && witnesses.size() < mostWitnesses; ++later)
        if (seen.rows[later].ranks != seen.rows[later - 1].ranks && !std::ranges::is_sorted(seen.rows[later].ranks))
            witnesses.push_back(later);
    std::erase_if(placements, [&](const Placement& placement) {
        return placement.passes.size() <= row || firstMisplacedRow(placement, fit) < row ||
               !(wayIsShown || !witnesses.empty() || placement.labelled || placement.rowsCounted);
    });
    std::vector<u32> distances;
    std::set<std::pair<u32, u32>> witnessed;
    if (!placements.empty())
        replay(way, seen, progress, [&](u32 pass, const Arrangement& origins) {
            distances.push_back(seen.differences(row, origins, Compared::Elements));
            for (const u32 later : witnesses)
                if (seen.matches(later, origins, Compared::Elements))
                    witnessed.emplace(later, pass);
            return true;
        });

    std::map<std::pair<u32, u32>, Candidate> candidates;
    for (const Placement& placement : placements) {
        const std::vector<u32>& passes = placement.passes;
        const u32 pass = passes[row];
        const u32 from = row > 0 ? passes[row - 1] : 0;
        u32 rival = none;
        u32 moving = 0;
        for (u32 other = from + 1; other <= way.lastPass(); ++other) {
            if (movesElements(way.passes[other].shape)) {
                rival = other == pass ? rival : lesser(rival, distances[other]);
                moving += other <= pass ? 1 : 0;
            }
        }
        leastDistance = lesser(leastDistance, rival);
        u32 confirmed = 0;
        for (const u32 later : witnesses)
            confirmed += later < passes.size() &&
                         (witnessed.contains({later, passes[later]}) ||
                          (later == witnesses[0] && leadsOn(way, seen, row, later, {pass + 1, passes[later] + 1})));
        // Some schedule with gaps fits nearly any count by chance, and so does a row from a pass that recurs.
        const bool counted = placement.complete && (placement.rowsCounted || placement.labelsCounted);
        const bool plausible =
            counted ? distances[pass] / 2 <= rival : distances[pass] <= rival && (wayIsShown || confirmed > 0);
        if (distances[pass] == 0 || !(plausible || placement.labelled))
            continue;
        Candidate& candidate = candidates[{pass, from}];
        candidate = {.way = &way,
                     .from = from,
                     .pass = pass,
                     .movingPasses = moving,
                     .wrongCells = distances[pass],
                     .labelled = candidate.labelled || placement.labelled,
                     .confirmed = greater(candidate.confirmed, confirmed),
                     .counts = candidate.counts | u32{placement.rowsCounted} | u32{placement.labelsCounted} << 1,
                     .nearest = wayIsShown && 2 * u64{distances[pass]} < lesser(rival, seen.n)};
    }

    std::vector<Candidate> kept;
    for (auto& [key, candidate] : candidates) {
        candidate.counts = static_cast<u32>(std::popcount(candidate.counts));
        if (candidate.labelled || candidate.confirmed || candidate.counts > 0 || candidate.nearest)
            kept.push_back(candidate);
    }
    auto next = kept.begin();
    if (!kept.empty())
        replay(way, seen, progress, [&](u32 pass, const Arrangement& origins) {
            for (; next != kept.end() && next->pass == pass; ++next) {
                next->expected = seen.asPrinted(row, origins);
                next->rightBuckets = way.buckets && sameInBuckets(seen, row, origins, way.buckets(pass, origins));
            }
            return next != kept.end();
        });
    return kept;
}

/// Keeps one candidate for each expected row: the first with the best evidence. So the run's own comes first.
void addCandidate(Candidate candidate, const Observation& seen, std::vector<Candidate>& candidates) {
    const auto same = std::ranges::find_if(candidates, [&](const Candidate& other) {
        return std::ranges::equal(other.expected, candidate.expected, [&](u32 a, u32 b) { return seen.alike(a, b); });
    });
    if (same == candidates.end())
        return candidates.push_back(std::move(candidate));
    const u32 confirmed = greater(same->confirmed, candidate.confirmed);
    const auto strength = [](const Candidate& each) { return std::pair(each.labelled, each.counts); };
    // Of two equally good ones in a way, the wider range is the one that is certain.
    if (strength(candidate) > strength(*same) ||
        (strength(candidate) == strength(*same) && same->way == candidate.way &&
         candidate.movingPasses > same->movingPasses))
        *same = std::move(candidate);
    same->confirmed = confirmed;
}

} // namespace

std::vector<u32> Fit::rightPasses() const {
    std::vector<u32> chosen;
    for (const Range range : passes)
        chosen.push_back(std::clamp(chosen.empty() ? 0 : chosen.back() + 1, range.begin, range.end - 1));
    return chosen;
}

std::vector<u32> Fit::unshownPasses() const {
    std::vector<u32> unshown;
    auto shown = passes.begin();
    for (u32 pass = 1; pass <= way.lastPass(); ++pass) {
        shown = std::find_if(shown, passes.end(), [&](Range range) { return range.end > pass; });
        if (movesElements(way.passes[pass].shape) && (shown == passes.end() || !shown->contains(pass)))
            unshown.push_back(pass);
    }
    return unshown;
}

void replay(const Way& way, const Observation& seen, const Progress& progress,
            const std::function<bool(u32 pass, const Arrangement&)>& visit) {
    Arrangement origins(seen.ranks.size());
    std::iota(origins.begin(), origins.end(), 0);
    for (u32 pass = 0; visit(pass, origins) && pass < way.lastPass();) {
        progress.report(pass, way.lastPass());
        if (movesElements(way.passes[++pass].shape))
            way.play(pass, origins);
    }
}

Fit fitWay(Way way, const Observation& seen, Compared compared, const Progress& progress) {
    std::vector<Range> passes;
    replay(way, seen, progress, [&](u32 pass, const Arrangement& origins) {
        const auto matches = [&](std::size_t row) { return seen.matches(static_cast<u32>(row), origins, compared); };
        if (!passes.empty() && passes.back().end == pass && matches(passes.size() - 1))
            for (auto range = passes.rbegin(); range != passes.rend() && range->end == pass; ++range)
                ++range->end;
        while (passes.size() < seen.rows.size() && matches(passes.size()))
            passes.push_back({pass, pass + 1});
        return passes.size() < seen.rows.size() || passes.back().end > pass;
    });
    return {std::move(way), std::move(passes)};
}

bool sameInBuckets(const Observation& seen, u32 row, const Arrangement& expected, const std::vector<Range>& buckets) {
    const ObservedRow& printed = seen.rows[row];
    const bool keysOnly = printed.origins.empty();
    std::vector<u32> actual = keysOnly ? printed.ranks : printed.origins;
    std::vector<u32> wanted = expected;
    for (u32& origin : wanted)
        origin = keysOnly ? seen.ranks[origin] : origin;
    if (buckets.empty() || actual.size() != wanted.size())
        return false;
    for (const Range bucket : buckets)
        for (std::vector<u32>* cells : {&actual, &wanted})
            std::sort(cells->begin() + bucket.begin, cells->begin() + bucket.end);
    return actual == wanted;
}

WrongRow findWrongRow(const std::vector<Fit>& fits, const Dump& dump, const Observation& seen,
                      const Progress& progress) {
    const u32 rightRows = fits[0].rightRows();
    const std::vector<u32> counters = countersOf(dump);
    std::vector<std::vector<Placement>> placements;
    // The furthest rows that are reached by labels, by a count, and by any schedule at all.
    u32 byLabel = 0;
    u32 byCount = 0;
    u32 byAny = 0;
    for (const Fit& fit : fits) {
        for (const Placement& placement : placements.emplace_back(placementsOf(fit, dump, seen, counters))) {
            const u32 row = firstMisplacedRow(placement, fit);
            // Rows that are all one place off were printed before each launch. One that is off alone is stale.
            const bool stale =
                row > 0 && row < rightRows && seen.rows[row] == seen.rows[row - 1] &&
                (seen.rows[row] == seen.rows[rightRows - 1] || firstMisplacedRow(placement, fit, row + 1) == rightRows);
            const bool counted = placement.labelsCounted || (placement.complete && placement.rowsCounted);
            byAny = greater(byAny, row);
            if (u32& reached = placement.labelled ? byLabel : byCount;
                (placement.labelled || counted) && (stale || row == rightRows))
                reached = greater(reached, row);
        }
    }
    WrongRow wrong{.row = byLabel > 0 ? byLabel : byCount > 0 && byCount == byAny ? byCount : rightRows};
    u32 leastDistance = none;
    for (std::size_t i = 0; i < fits.size() && wrong.row < seen.rows.size(); ++i)
        for (Candidate& candidate :
             candidatesOf(fits[i], std::move(placements[i]), seen, wrong.row, leastDistance, progress))
            addCandidate(std::move(candidate), seen, wrong.candidates);
    std::erase_if(wrong.candidates, [&](const Candidate& each) {
        return !each.labelled && (each.counts == 0 ? each.wrongCells > leastDistance
                                                   : each.from > 0 && each.wrongCells / 4 > leastDistance);
    });
    const auto evidence = [](const Candidate& each) {
        return std::tuple(each.labelled, each.confirmed, each.rightBuckets, greater(each.counts, u32{each.nearest}));
    };
    if (wrong.candidates.empty())
        return {rightRows, {}};
    const auto best = evidence(*std::ranges::max_element(wrong.candidates, {}, evidence));
    std::erase_if(wrong.candidates, [&](const Candidate& each) { return evidence(each) < best; });
    return wrong;
}

} // namespace sortscope
