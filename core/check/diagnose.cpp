#include "core/check/diagnose.h"

#include <fmt/core.h>

#include <algorithm>

namespace sortscope {

std::string Diagnosis::keyText(u32 rank) const {
    if (rank > seen_.paddingRank)
        return dump_.tokens[rank - seen_.paddingRank - 1].text;
    return rank == seen_.paddingRank ? "pad" : outline_.data().text(seen_.firstOrigins[rank]);
}

std::string Diagnosis::valueText(u32 origin) const {
    if (!seen_.hasOrigins || origin >= outline_.n)
        return "";
    const ObservedRow& first = seen_.rows[0];
    const bool printed = origin < first.origins.size() && first.origins[origin] == origin && !seen_.indicesOnly;
    return printed ? dump_.tokens[dump_.rows[0].values[origin]].text : std::to_string(origin);
}

std::string Diagnosis::printedValue(u32 row, const ObservedRow& actual, u32 index) const {
    if (actual.origins.empty() || actual.ranks[index] == seen_.paddingRank)
        return "";
    const std::vector<u32>& cells = dump_.rows[row].values;
    if (actual.origins[index] != none)
        return valueText(actual.origins[index]);
    return cells.size() == actual.ranks.size() ? dump_.tokens[cells[index]].text : "?";
}

bool Diagnosis::explainLoss(const ObservedRow& actual, const Row& expected, Fault& fault) const {
    std::vector<int> surplus(seen_.paddingRank + 1 + dump_.tokens.size());
    for (u32 index = 0; index < actual.ranks.size(); ++index) {
        ++surplus[actual.ranks[index]];
        --surplus[seen_.ranks[expected.values[index]]];
    }
    const auto lost = std::find_if(expected.values.begin() + fault.index, expected.values.end(),
                                   [&](u32 origin) { return surplus[seen_.ranks[origin]] < 0; });
    if (lost == expected.values.end())
        return false;
    const u32 extra = *std::find_if(actual.ranks.begin() + fault.index, actual.ranks.end(),
                                    [&](u32 rank) { return surplus[rank] > 0; });
    int missing = 0;
    for (const int count : surplus)
        missing += std::max(count, 0);

    fault.kind = FaultKind::LostKey;
    fault.explanation = fmt::format(
        "{} is lost{}, and {} {}", keyText(seen_.ranks[*lost]),
        missing > 1 ? fmt::format(" with {} more", missing - 1) : "", keyText(extra),
        extra > seen_.paddingRank
            ? "is no key of the input. Look for a read outside the array, or of memory that nothing has written."
            : "is there once too often. Look for a half-done swap, two threads that write one cell, or a missing "
              "barrier.");
    return true;
}

bool Diagnosis::explainValues(const ObservedRow& actual, const Row& expected, Fault& fault) const {
    if (actual.origins.empty())
        return false;
    std::vector<bool> present(outline_.n);
    u32 repeated = none;
    for (u32 index = 0; index < actual.ranks.size(); ++index) {
        const u32 origin = actual.origins[index];
        if (actual.ranks[index] == seen_.ranks.back() && outline_.length > outline_.n && origin >= outline_.n)
            continue;
        if (origin == none || seen_.ranks[origin] != actual.ranks[index]) {
            fault.kind = FaultKind::PartedValue;
            fault.explanation = fmt::format(
                "At index {}, key {} carries the value {}, which belongs to {}. Move keys and values together.", index,
                keyText(actual.ranks[index]), printedValue(fault.row, actual, index),
                origin == none ? "no key" : "key " + keyText(seen_.ranks[origin]));
            return true;
        }
        repeated = present[origin] ? origin : repeated;
        present[origin] = true;
    }
    if (repeated != none) {
        fault.kind = FaultKind::LostKey;
        fault.explanation =
            fmt::format("Key {} with the value {} is there twice, in place of an equal key with another value.",
                        keyText(seen_.ranks[repeated]), valueText(repeated));
        return true;
    }
    if (!matcher_.cellMatches(actual, expected.values, fault.index, Compared::Keys))
        return false;
    fault.kind = FaultKind::LostStability;
    fault.explanation =
        fmt::format("The keys {} with the values {} and {} have changed their order. {}", fault.expected,
                    fault.expectedValue, fault.actualValue,
                    outline_.algorithm->stable
                        ? "A stable sort keeps equal keys in the order of the input."
                        : "This sort promises no stability, but no one rule for ties gives this order either.");
    return true;
}

bool Diagnosis::explainDirection(const ObservedRow& actual, const Row& expected, Fault& fault) const {
    const auto rankAt = [&](u32 index) { return seen_.ranks[expected.values[index]]; };
    if (fault.owner && fault.owner->comparator) {
        const auto [first, last] = *fault.owner->comparator;
        if (actual.ranks[first] != rankAt(last) || actual.ranks[last] != rankAt(first))
            return false;
        fault.kind = FaultKind::WrongDirection;
        fault.explanation = fmt::format(
            "The comparator should send {} to index {} and {} to index {}, and the dump has them the other way "
            "round. Check its direction, and that its thread runs.",
            keyText(rankAt(first)), first, keyText(rankAt(last)), last);
        return true;
    }
    // A stretch that is back to front ends at the next cell, or at the last wrong one of its chunk or of the row.
    const auto chunk = std::find_if(expected.chunks.begin(), expected.chunks.end(),
                                    [&](const Chunk& each) { return each.range.contains(fault.index); });
    const auto length = static_cast<u32>(expected.values.size());
    for (u32 end :
         {length, chunk == expected.chunks.end() ? length : chunk->range.end, lesser(fault.index + 2, length)}) {
        while (end > fault.index + 1 && actual.ranks[end - 1] == rankAt(end - 1))
            --end;
        u32 same = 0;
        while (fault.index + same < end && actual.ranks[fault.index + same] == rankAt(end - 1 - same))
            ++same;
        if (same > 1 && fault.index + same == end) {
            fault.kind = FaultKind::WrongDirection;
            fault.explanation = fmt::format("Indices {} to {} hold the right keys back to front. Check the comparison.",
                                            fault.index, end - 1);
            return true;
        }
    }
    return false;
}

void Diagnosis::explainPlace(const ObservedRow& actual, const Row& expected, Fault& fault) const {
    const u32 wanted = seen_.ranks[expected.values[fault.index]];
    u32 found = fault.index;
    while (actual.ranks[found] != wanted || seen_.ranks[expected.values[found]] == wanted)
        ++found;
    fault.kind = FaultKind::Misplaced;
    fault.explanation =
        fmt::format("No key is lost, but {} is at index {} instead. Check how a thread finds its {}.", fault.expected,
                    found, fault.owner && fault.owner->comparator ? "partner" : "indices");
}

Fault Diagnosis::fault(Reference& reference, u32 row, u32 pass, const Row& expected) const {
    const ObservedRow actual = matcher_.filledOut(row, expected.values);
    Fault fault{.pass = pass, .earliestPass = pass, .passLabel = reference.passes()[pass].label(), .row = row};
    while (matcher_.cellMatches(actual, expected.values, fault.index, Compared::Elements))
        ++fault.index;
    fault.wrongCells = matcher_.differences(row, expected.values, Compared::Elements);
    fault.origin = expected.values[fault.index];
    fault.expected = keyText(seen_.ranks[fault.origin]);
    fault.actual = keyText(actual.ranks[fault.index]);
    fault.expectedValue = actual.origins.empty() ? "" : valueText(fault.origin);
    fault.actualValue = printedValue(row, actual, fault.index);

    if (pass == 0) {
        fault.kind = FaultKind::WrongInput;
        fault.explanation = "The dump does not start from this run's input. Give both the same keys, or give no input, "
                            "and the first row is taken for it.";
        return fault;
    }
    fault.owner = reference.owner(pass, fault.index);
    if (!explainLoss(actual, expected, fault) && !explainValues(actual, expected, fault) &&
        !explainDirection(actual, expected, fault))
        explainPlace(actual, expected, fault);
    if (row > 0 && seen_.rows[row].ranks == seen_.rows[row - 1].ranks &&
        seen_.rows[row].origins == seen_.rows[row - 1].origins)
        fault.explanation +=
            " Nothing moved since the row before: did the kernel launch, and was its result copied back?";
    return fault;
}

ExcerptRow Diagnosis::excerpt(const Reference& reference, u32 row, u32 pass, const std::vector<u32>& expected,
                              Range indices) const {
    const ObservedRow actual = matcher_.filledOut(row, expected);
    const auto cellOf = [&](u32 rank, std::string value) {
        ExcerptCell cell{keyText(rank), std::move(value), {}};
        if (rank < seen_.paddingRank)
            cell.level = outline_.level(seen_.firstOrigins[rank]);
        return cell;
    };
    ExcerptRow result{.pass = pass, .passLabel = reference.passes()[pass].label(), .line = dump_.rows[row].line};
    for (u32 index = indices.begin; index < indices.end; ++index) {
        result.expected.push_back(
            cellOf(seen_.ranks[expected[index]], actual.origins.empty() ? "" : valueText(expected[index])));
        result.actual.push_back(cellOf(actual.ranks[index], printedValue(row, actual, index)));
        result.differs.push_back(!matcher_.cellMatches(actual, expected, index, Compared::Elements));
    }
    return result;
}

} // namespace sortscope
