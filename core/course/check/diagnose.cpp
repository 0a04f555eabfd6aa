#include "core/course/check/diagnose.h"

#include "core/base/text.h"
#include "core/course/check/conventions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace sortscope {

std::string Diagnosis::keyText(u32 rank) const {
    return rank >= seen_.paddingRank ? seen_.otherTexts[rank - seen_.paddingRank]
                                     : outline_.data().text(seen_.firstOrigins[rank]);
}

std::string Diagnosis::valueText(u32 origin) const {
    if (!seen_.hasOrigins || origin >= outline_.n)
        return "";
    const ObservedRow& first = seen_.rows[0];
    const bool printed = origin < first.origins.size() && first.origins[origin] == origin && !seen_.indicesOnly;
    return printed ? std::string(dump_.cell(dump_.rows[0].values[origin])) : std::to_string(origin);
}

std::string Diagnosis::printedValue(u32 row, u32 index) const {
    const ObservedRow& actual = seen_.rows[row];
    if (actual.origins.empty() || actual.ranks[index] == seen_.paddingRank)
        return "";
    return seen_.indicesOnly ? valueText(actual.origins[index])
                             : std::string(dump_.cell(dump_.rows[row].values[index]));
}

std::optional<Fault> Diagnosis::damage(u32 row) const {
    const ObservedRow& actual = seen_.rows[row];
    const auto cells = static_cast<u32>(actual.ranks.size());
    const auto faultOf = [&](FaultKind kind, std::string explanation, u32 index = none) {
        return Fault{.kind = kind, .row = row, .index = index, .explanation = std::move(explanation)};
    };
    // A row that shows padding among its n cells hides as many keys beyond them.
    const u32 known = actual.showsPadding ? outline_.length : cells;
    std::vector<int> spare(seen_.paddingRank + seen_.otherTexts.size());
    for (u32 origin = 0; origin < known; ++origin)
        ++spare[seen_.ranks[origin]];
    u32 extra = none;
    u32 extras = 0;
    for (u32 index = 0; index < cells; ++index)
        if (--spare[actual.ranks[index]] < 0 && extras++ == 0)
            extra = index;
    if (extras > 0) {
        const u32 rank = actual.ranks[extra];
        const bool isKey = rank < seen_.paddingRank || (rank == seen_.paddingRank && actual.showsPadding);
        const auto lost =
            static_cast<u32>(std::ranges::find_if(spare, [](int count) { return count > 0; }) - spare.begin());
        const auto isTied = [&](u32 key) {
            return std::count(seen_.ranks.begin(), seen_.ranks.begin() + seen_.n, key) > 1;
        };
        // Keys that are ranked by counting collide only with their equals, and one of each value is left.
        bool onlyTies = known == cells && isTied(lost);
        for (u32 key = 0; key < seen_.paddingRank && onlyTies && extras <= 64; ++key)
            onlyTies = spare[key] <= 0 || (isTied(key) && std::ranges::count(actual.ranks, key) > 0);
        return faultOf(FaultKind::LostKey,
                       fmt::format("{} {}, and {} {}.{}", known == cells ? keyText(lost) : "A key",
                                   extras > 1 ? withNumbers("and {} other key{s} are lost", {extras - 1}) : "is lost",
                                   keyText(rank), isKey ? "is there too often" : "is not in the input",
                                   onlyTies && extras > 1 && extras <= 64
                                       ? " Only keys that have an equal are lost: check that ties get different places."
                                       : ""),
                       isKey ? none : extra);
    }
    std::vector<bool> present(actual.origins.empty() ? 0 : outline_.n);
    for (u32 index = 0; index < actual.origins.size(); ++index) {
        const u32 origin = actual.origins[index];
        if (known > outline_.n && actual.ranks[index] == seen_.ranks.back())
            continue;
        if (origin == none || seen_.ranks[origin] != actual.ranks[index])
            return faultOf(FaultKind::PartedValue,
                           fmt::format("At index {}, key {} carries the value {}, which belongs to {}.", index,
                                       keyText(actual.ranks[index]), printedValue(row, index),
                                       origin == none ? "no key" : "key " + keyText(seen_.ranks[origin])),
                           index);
        if (present[origin])
            return faultOf(FaultKind::LostKey,
                           fmt::format("Key {} with the value {} is there twice, in place of an equal key with another "
                                       "value.",
                                       keyText(seen_.ranks[origin]), valueText(origin)));
        present[origin] = true;
    }
    return std::nullopt;
}

bool Diagnosis::isSorted(u32 row) const {
    const std::vector<u32>& ranks = seen_.rows[row].ranks;
    const u32 length = sortedLength(outline_);
    for (u32 begin = 0; begin < ranks.size(); begin += length) {
        const auto run = std::span(ranks).subspan(begin, std::min<std::size_t>(length, ranks.size() - begin));
        if (!std::ranges::is_sorted(run) ||
            (length < ranks.size() && !std::is_permutation(run.begin(), run.end(), seen_.ranks.begin() + begin)))
            return false;
    }
    return ranks.size() == outline_.length || !seen_.rows[row].showsPadding;
}

bool Diagnosis::ordersTies(u32 row, bool reversed) const {
    const ObservedRow& actual = seen_.rows[row];
    for (u32 index = 1; index < actual.origins.size(); ++index)
        if (actual.ranks[index - 1] == actual.ranks[index] &&
            (actual.origins[index - 1] > actual.origins[index]) != reversed)
            return false;
    return true;
}

Arrangement Diagnosis::agreedRow(const WrongRow& wrong) const {
    const std::size_t cells = seen_.rows[wrong.row].ranks.size();
    if (wrong.candidates.empty() && wrong.row + 1 == seen_.rows.size()) {
        Arrangement sorted(seen_.ranks.size());
        std::iota(sorted.begin(), sorted.end(), 0);
        sortByDigit(sorted, seen_.paddingRank + 1, [&](u32 origin) { return seen_.ranks[origin]; });
        if (const u32 length = sortedLength(outline_); length < outline_.length)
            sortByDigit(sorted, outline_.length / length, [&](u32 origin) { return origin / length; });
        sorted.resize(cells);
        // An unstable sort may leave equal keys in any order.
        const ObservedRow& actual = seen_.rows[wrong.row];
        for (u32 index = 0; index < actual.origins.size() && !algorithmOf(outline_).stable; ++index)
            if (actual.origins[index] != none && seen_.ranks[actual.origins[index]] == seen_.ranks[sorted[index]])
                sorted[index] = actual.origins[index];
        return sorted;
    }
    // A row that is unlike all candidates may well follow a way that is not known here.
    const auto isLikely = [&](const Candidate& each) {
        return each.from > 0 || each.labelled || each.confirmed || each.rightBuckets || each.pass == 0 ||
               each.wrongCells <= greater(seen_.n / 2, 2);
    };
    if (std::ranges::none_of(wrong.candidates, isLikely))
        return Arrangement(cells, none);
    Arrangement agreed = wrong.candidates[0].expected;
    for (const Candidate& candidate : wrong.candidates)
        for (u32 index = 0; index < cells; ++index)
            if (agreed[index] != none && !seen_.alike(agreed[index], candidate.expected[index]))
                agreed[index] = none;
    return agreed;
}

void Diagnosis::locate(const WrongRow& wrong, const Arrangement& agreed, Fault& fault) const {
    // A wrong key is wrong under any rule for ties, so it is named before a wrong value.
    u32 count = 0;
    bool keyIsWrong = false;
    for (u32 index = 0; index < agreed.size(); ++index) {
        if (agreed[index] == none || seen_.holds(wrong.row, index, agreed[index]))
            continue;
        const bool isKey = !seen_.holds(wrong.row, index, agreed[index], Compared::Keys);
        if (count++ == 0 || (isKey && !keyIsWrong))
            fault.index = index;
        keyIsWrong |= isKey;
    }
    if (count > 0) {
        fault.wrongCells = std::ranges::count(agreed, none) == 0 ? count : none;
        fault.origin = agreed[fault.index];
        fault.againstSorted = wrong.candidates.empty();
        fault.expected = keyText(seen_.ranks[fault.origin]);
        fault.expectedValue = seen_.rows[wrong.row].origins.empty() ? "" : valueText(fault.origin);
    }
    if (fault.index != none) {
        fault.actual = keyText(seen_.rows[wrong.row].ranks[fault.index]);
        fault.actualValue = printedValue(wrong.row, fault.index);
    }
    if (wrong.candidates.empty())
        return;

    const Candidate& first = wrong.candidates[0];
    const auto allAgreeOn = [&](const auto& claim) {
        return std::ranges::all_of(wrong.candidates,
                                   [&](const Candidate& each) { return claim(each) == claim(first); });
    };
    if (!allAgreeOn([](const Candidate& each) {
            return std::tuple(each.from, each.pass, each.way->passes[each.pass].label());
        }))
        return;
    fault.earliestPass = lesser(first.from + 1, first.pass);
    fault.latestPass = first.pass;
    fault.passLabel = first.way->passes[first.pass].label();
    fault.pass = first.movingPasses <= 1 ? first.pass : none;

    // No row shows that a pass which fills a table was right, so the thread that reads the table may be blameless.
    const auto ownerBy = [&](const Candidate& each) {
        const bool alone = each.pass > 0 && each.movingPasses == 1 && each.way->owner &&
                           (each.from + 1 == each.pass || algorithmOf(outline_).isNetwork);
        return alone ? each.way->owner(each.pass, fault.index) : std::nullopt;
    };
    const bool launchFailed = wrong.row > 0 && seen_.rows[wrong.row] == seen_.rows[wrong.row - 1] &&
                              (count > 2 || seen_.rows[wrong.row] == seen_.rows.back());
    const bool hidesPadding = agreed.size() < outline_.length;
    if (count > 0 && !launchFailed && !hidesPadding && (wrong.candidates.size() == 1 || allAgreeOn(ownerBy)))
        fault.owner = ownerBy(first);
}

void Diagnosis::explainOrder(const Arrangement& agreed, Fault& fault) const {
    const std::vector<u32>& actual = seen_.rows[fault.row].ranks;
    const auto rankAt = [&](u32 index) { return agreed[index] == none ? none : seen_.ranks[agreed[index]]; };
    const auto say = [&](FaultKind kind, std::string explanation) {
        fault.kind = kind;
        fault.explanation = std::move(explanation);
    };
    if (fault.origin == none)
        return say(FaultKind::Misplaced, "No key is lost, but no known way to write this sort gives this row.");
    if (actual[fault.index] == rankAt(fault.index))
        return say(
            FaultKind::LostStability,
            fmt::format("The keys {} with the values {} and {} have changed their order. {}", fault.expected,
                        fault.expectedValue, fault.actualValue,
                        algorithmOf(outline_).stable
                            ? "A stable sort keeps equal keys in the order of the input."
                            : "This sort promises no stability, but no one rule for ties gives this order either."));
    if (fault.owner && fault.owner->comparator) {
        const auto [first, last] = *fault.owner->comparator;
        if (actual[first] == rankAt(last) && actual[last] == rankAt(first))
            return say(FaultKind::WrongDirection,
                       fmt::format("The comparator should send {} to index {} and {} to index {}, and the row has "
                                   "them the other way round.",
                                   keyText(rankAt(first)), first, keyText(rankAt(last)), last));
    } else if (fault.latestPass != none) {
        // A stretch that is in reverse order ends where the key that belongs first stands.
        u32 end = fault.index + 1;
        while (end < actual.size() && rankAt(end) != actual[fault.index])
            ++end;
        while (end + 1 < actual.size() && rankAt(end + 1) == actual[fault.index] && actual[end + 1] != rankAt(end + 1))
            ++end;
        bool mirrored = end < actual.size();
        for (u32 index = fault.index; index <= end && mirrored; ++index)
            mirrored = actual[index] == rankAt(fault.index + end - index);
        if (mirrored)
            return say(FaultKind::WrongDirection,
                       fmt::format("Indices {} to {} hold the right keys in reverse order.", fault.index, end));
    }
    say(FaultKind::Misplaced, "No key is lost, but some are in the wrong places.");
}

std::string Diagnosis::hints(const WrongRow& wrong, const Fault& fault) const {
    const ObservedRow& actual = seen_.rows[wrong.row];
    const std::vector<u32>& before = wrong.row > 0 ? seen_.rows[wrong.row - 1].ranks : seen_.ranks;
    const auto cells = static_cast<u32>(actual.ranks.size());
    u32 tail = cells;
    while (tail > 0 && before.size() >= cells && actual.ranks[tail - 1] == before[tail - 1])
        --tail;
    // Where the pass is not known, the keys before the tail must have been sorted among themselves.
    const bool tailIsCause = fault.latestPass != none
                                 ? fault.wrongCells != none && fault.wrongCells > 2 && fault.index >= tail
                                 : wrong.row <= 1 && std::is_sorted(actual.ranks.begin(), actual.ranks.begin() + tail);
    std::string text;
    if (tail == 0 && wrong.row > 0 && actual == seen_.rows[wrong.row - 1])
        text += " Nothing changed since the row before: did the kernel launch, and was its result copied back?";
    else if (tail > 0 && tail + 1 < cells && tailIsCause)
        text += fmt::format(" Nothing changed from index {} on: does the grid cover the whole array?", tail);
    if (cells < outline_.length && std::ranges::none_of(seen_.rows, &ObservedRow::showsPadding))
        text += withNumbers(" {} is not a power of two, and the rows show no padding. This sort needs {} cells, with "
                            "padding that sorts after every key.",
                            {outline_.n, outline_.length});
    if (!wrong.candidates.empty() && algorithmOf(outline_).stable &&
        std::ranges::all_of(wrong.candidates, &Candidate::rightBuckets))
        text += " Each key is in the bucket of its digit, but not in its old order there: the scatter is not stable.";
    return text;
}

Fault Diagnosis::fault(const WrongRow& wrong, const Arrangement& agreed) const {
    const std::optional<Fault> damaged = damage(wrong.row);
    Fault fault = damaged.value_or(Fault{.row = wrong.row});
    locate(wrong, agreed, fault);
    const auto isStranger = [&](u32 rank) { return rank > seen_.paddingRank + 1; };
    if (fault.pass == 0 || (wrong.row == 0 && wrong.candidates.empty() && seen_.rows.size() > 1 &&
                            2 * std::ranges::count_if(seen_.rows[0].ranks, isStranger) > seen_.n)) {
        fault.pass = fault.earliestPass = fault.latestPass = 0;
        fault.passLabel = outline_.passes[0].label();
        fault.kind = FaultKind::WrongInput;
        fault.explanation = "The dump does not start from this run's input. Give both the same keys, or give no input, "
                            "and the first row is taken for it.";
        return fault;
    }
    if (!damaged)
        explainOrder(agreed, fault);
    const std::vector<u32>& last = seen_.rows.back().ranks;
    if (!damaged && seen_.n > 2 && std::is_sorted(last.rbegin(), last.rend()) && !std::ranges::is_sorted(last) &&
        last != seen_.rows[0].ranks) {
        fault.kind = FaultKind::WrongDirection;
        fault.explanation += seen_.descending
                                 ? " The last row is right for an ascending sort, but the run is descending."
                                 : " The last row is right for a descending sort, but the run is ascending.";
    }
    fault.explanation += hints(wrong, fault);
    return fault;
}

std::string Diagnosis::excerpt(const Fault& fault, const Arrangement& agreed) const {
    constexpr u32 mostColumns = 32;
    const auto printed = [&](u32 row, u32 index) {
        const bool exists = row != none && index < seen_.rows[row].ranks.size();
        return exists ? withValue(keyText(seen_.rows[row].ranks[index]), printedValue(row, index)) : "";
    };
    const ObservedRow& actual = seen_.rows[fault.row];
    const u32 first = fault.index == none ? 0 : fault.index / mostColumns * mostColumns;
    std::array<std::string, 5> lines = {"index   ", "before  ", "expected", "actual  ", "        "};
    for (u32 index = first; index < first + mostColumns && index < actual.ranks.size(); ++index) {
        const u32 origin = agreed[index];
        const std::string expected =
            origin == none ? "?"
                           : withValue(keyText(seen_.ranks[origin]), actual.origins.empty() ? "" : valueText(origin));
        std::array<std::string, 5> column = {std::to_string(index), printed(fault.row - 1, index), expected,
                                             printed(fault.row, index), ""};
        std::size_t width = 2;
        for (const std::string& cell : column)
            width = std::max(width, cell.size());
        if (origin != none && !seen_.holds(fault.row, index, origin))
            column.back().assign(width, '^');
        for (std::size_t line = 0; line < lines.size(); ++line)
            lines[line] += fmt::format(" {:>{}}", column[line], width);
    }
    std::string text;
    for (std::size_t line = 0; line < lines.size(); ++line)
        if (line != 1 || fault.row > 0)
            text += "  " + lines[line].substr(0, lines[line].find_last_not_of(' ') + 1) + '\n';
    return text;
}

} // namespace sortscope
