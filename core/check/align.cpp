#include "core/check/align.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <numeric>

namespace sortscope {
namespace {

std::vector<u32> numbersIn(const std::string& label) {
    static const QRegularExpression digits(R"(\d+)");
    std::vector<u32> numbers;
    for (auto matches = digits.globalMatch(QString::fromStdString(label)); matches.hasNext();)
        numbers.push_back(matches.next().captured().toUInt());
    return numbers;
}

std::vector<u32> consecutivePasses(u32 first, std::size_t count) {
    std::vector<u32> passes(count);
    std::iota(passes.begin(), passes.end(), first);
    return passes;
}

/// The passes of a dump that leaves none out, or only those in which nothing can move. Empty for any other count.
std::vector<u32> passesByCount(const Reference& reference, std::size_t rows, bool startsWithInput) {
    std::vector<u32> passes = consecutivePasses(0, reference.passes().size());
    if (passes.size() - (startsWithInput ? 0 : 1) > rows)
        std::erase_if(passes, [&](u32 pass) { return pass > 0 && !movesElements(reference.passes()[pass].shape); });
    if (!startsWithInput && rows != reference.passes().size())
        passes.erase(passes.begin());
    return passes.size() == rows ? passes : std::vector<u32>();
}

/// Labels such as "pass 3" count the passes, if the rows that are right agree on where the count starts.
std::vector<u32> passesByCounter(const Dump& dump, const Reference& reference, const std::vector<u32>& right) {
    static const QRegularExpression counter(R"(^(?:\D*\b(?:pass|step|launch)\D{0,3})?(\d+)\D*$)",
                                            QRegularExpression::CaseInsensitiveOption);
    const auto countIn = [&](std::size_t row) {
        const auto match = counter.match(QString::fromStdString(dump.rows[row].label));
        return match.hasMatch() ? match.captured(1).toUInt() : none;
    };
    for (const u32 offset : {0U, 1U}) {
        std::vector<u32> passes;
        for (std::size_t row = 0; row < dump.rows.size(); ++row) {
            const u32 count = countIn(row);
            const u32 pass = count != none ? count + offset : row < right.size() ? right[row] : none;
            // A right row is taken for the first of several passes that look alike, so its label may name a later one.
            if (pass > reference.lastPass() || (row < right.size() && pass < right[row]) ||
                (row == right.size() && pass <= (passes.empty() ? 0 : passes.back())))
                break;
            passes.push_back(pass);
        }
        if (passes.size() > right.size())
            return passes;
    }
    return {};
}

} // namespace

ObservedRow RowMatcher::filledOut(u32 row, const std::vector<u32>& expected) const {
    const ObservedRow& printed = seen_.rows[row];
    if (printed.ranks.size() == expected.size())
        return printed;
    // It is either the first n cells or all that are not padding, and only the former can show padding.
    const bool cutOff = std::count(printed.ranks.begin(), printed.ranks.end(), seen_.paddingRank) > 0;
    ObservedRow full;
    for (u32 index = 0, taken = 0; index < expected.size(); ++index) {
        const bool missing = cutOff ? index >= n_ : expected[index] >= n_;
        full.ranks.push_back(missing ? seen_.ranks[expected[index]] : printed.ranks[taken]);
        if (!printed.origins.empty())
            full.origins.push_back(missing ? expected[index] : printed.origins[taken]);
        taken += missing ? 0 : 1;
    }
    return full;
}

bool RowMatcher::cellMatches(const ObservedRow& row, const std::vector<u32>& expected, u32 index,
                             Compared compared) const {
    const u32 origin = expected[index];
    return row.ranks[index] == seen_.ranks[origin] &&
           (compared == Compared::Keys || row.origins.empty() || origin >= n_ || row.origins[index] == origin);
}

u32 RowMatcher::differences(u32 row, const std::vector<u32>& expected, Compared compared, u32 limit) const {
    const bool whole = seen_.rows[row].ranks.size() == expected.size();
    const ObservedRow filled = whole ? ObservedRow() : filledOut(row, expected);
    u32 count = 0;
    for (u32 index = 0; index < expected.size() && count < limit; ++index)
        count += cellMatches(whole ? seen_.rows[row] : filled, expected, index, compared) ? 0 : 1;
    return count;
}

std::vector<u32> RowMatcher::matchInOrder(Reference& reference, Compared compared, bool repeats) const {
    std::vector<u32> passes;
    for (u32 pass = 0; pass <= reference.lastPass() && passes.size() < seen_.rows.size(); ++pass) {
        const std::vector<u32> expected = reference.row(pass).values;
        while (passes.size() < seen_.rows.size() &&
               differences(static_cast<u32>(passes.size()), expected, compared, 1) == 0) {
            passes.push_back(pass);
            if (!repeats)
                break;
        }
    }
    return passes;
}

/// Labels such as "k=4 j=2" hold the same numbers as the reference's "size 4, stride 2". Empty unless all rows have
/// one, apart from the input and the result.
std::vector<u32> RowMatcher::passesByLabel(const Reference& reference, bool startsWithInput) const {
    std::map<std::vector<u32>, u32> passOf;
    for (u32 pass = 1; pass <= reference.lastPass(); ++pass)
        if (auto numbers = numbersIn(reference.passes()[pass].label()); numbers.size() == 2)
            if (const auto [known, added] = passOf.emplace(std::move(numbers), pass); !added)
                return {};
    std::vector<u32> passes;
    std::size_t labelled = 0;
    for (const DumpRow& row : dump_.rows) {
        std::vector<u32> numbers = numbersIn(row.label);
        if (numbers.size() == 3)
            numbers.erase(numbers.begin());
        const auto found = passOf.find(numbers);
        labelled += found != passOf.end() ? 1 : 0;
        if (found != passOf.end() && (passes.empty() || found->second > passes.back()))
            passes.push_back(found->second);
        else if (passes.empty() && startsWithInput)
            passes.push_back(0);
        else if (&row == &dump_.rows.back() && numbers.size() < 2)
            passes.push_back(reference.lastPass());
        else
            return {};
    }
    return labelled > 0 ? passes : std::vector<u32>();
}

u32 RowMatcher::nearestPass(Reference& reference, u32 row, u32 first) const {
    u32 nearest = reference.lastPass();
    u32 fewest = none;
    for (u32 pass = first; pass <= reference.lastPass(); ++pass) {
        if (!movesElements(reference.passes()[pass].shape))
            continue;
        if (const u32 count = differences(row, reference.row(pass).values, Compared::Elements, fewest);
            count < fewest) {
            nearest = pass;
            fewest = count;
        }
    }
    // A row that is unlike every pass says nothing about passes having been left out.
    for (u32 pass = first; pass < nearest && 2 * u64{fewest} > n_; ++pass)
        if (movesElements(reference.passes()[pass].shape))
            return pass;
    return nearest;
}

Alignment RowMatcher::align(Reference& reference, Compared compared) const {
    const std::size_t rows = seen_.rows.size();
    std::vector<u32> right = matchInOrder(reference, compared, false);
    if (right.size() == rows)
        return {right, {}};

    const bool startsWithInput = !right.empty() && right[0] == 0;
    std::vector<u32> claimed = passesByLabel(reference, startsWithInput);
    // With fewer rows than passes, a count may fit by chance.
    const bool certain = !claimed.empty() || rows >= reference.lastPass();
    if (claimed.empty())
        claimed = passesByCount(reference, rows, startsWithInput);
    // Where it is known which pass a row stands for, one that repeats the last means that a pass did nothing.
    u32 row = 0;
    while (row < claimed.size() && differences(row, reference.row(claimed[row]).values, compared, 1) == 0)
        ++row;
    if (!claimed.empty() &&
        (certain || row == rows || (row >= right.size() && nearestPass(reference, row, claimed[row]) == claimed[row])))
        return {{claimed.begin(), claimed.begin() + row}, {claimed.begin() + row, claimed.end()}};

    right = matchInOrder(reference, compared, true);
    if (right.size() == rows)
        return {right, {}};
    const auto wrong = static_cast<u32>(right.size());
    std::vector<u32> guesses = passesByCounter(dump_, reference, right);
    if (guesses.empty())
        return {right, {nearestPass(reference, wrong, right.empty() ? 0 : right.back() + 1)}};
    return {right, {guesses.begin() + wrong, guesses.end()}};
}

} // namespace sortscope
