#include "core/course/check/dump_run.h"

#include "core/course/check/report.h"
#include "core/files/input/number.h"
#include "core/recorded/recorded_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace sortscope {
namespace {

/// A dump has only numbers. This says which element each stands for, such that as few as possible move.
class ElementNamer {
public:
    ElementNamer(const Observation& seen, Outline& outline) : seen_(seen), outline_(outline), byRank_(outline.length) {
        std::iota(byRank_.begin(), byRank_.end(), 0);
        before_ = byRank_;
        ranks_.assign(seen.ranks.begin(), seen.ranks.begin() + outline.length);
        sortByDigit(byRank_, seen.paddingRank + 1, [&](u32 element) { return ranks_[element]; });
        starts_.resize(seen.paddingRank + seen.otherTexts.size() + 1);
        for (const u32 rank : ranks_)
            ++starts_[rank + 1];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    }

    /// `expected` may be empty. Of two cells with the same key, the one that should hold it gets the key.
    std::vector<u32> name(const ObservedRow& row, const Arrangement& expected) {
        std::vector<u32> cells(outline_.length, none);
        used_.assign(ranks_.size(), false);
        // A value that rides along names its key for certain.
        for (const std::vector<u32>* claims : {&row.origins, &expected, &std::as_const(before_)}) {
            for (u32 index = 0; index < std::min(claims->size(), row.ranks.size()); ++index) {
                const u32 element = (*claims)[index];
                if (cells[index] == none && element < outline_.length && ranks_[element] == row.ranks[index] &&
                    !used_[element])
                    used_[cells[index] = element] = true;
            }
        }
        std::vector<u32> next = starts_;
        std::map<u32, std::size_t> oddOnesUsed;
        std::vector<u32> unnamed;
        for (u32 index = 0; index < row.ranks.size(); ++index)
            if (cells[index] == none)
                unnamed.push_back(index);
        // The keys run out last where a copy of the same key stood, so the copy stays there.
        std::stable_partition(unnamed.begin(), unnamed.end(), [&](u32 index) {
            return !outline_.odd(before_[index]) || ranks_[before_[index]] != row.ranks[index];
        });
        for (const u32 index : unnamed) {
            const u32 rank = row.ranks[index];
            while (next[rank] < starts_[rank + 1] && used_[byRank_[next[rank]]])
                ++next[rank];
            // With values, an equal key that is missing does not excuse one that is there twice.
            const bool isTwice =
                index < row.origins.size() && row.origins[index] != none && ranks_[row.origins[index]] == rank;
            cells[index] = next[rank] < starts_[rank + 1] && !isTwice ? byRank_[next[rank]++]
                                                                      : oddElement(rank, oddOnesUsed[rank]++);
        }
        return before_ = cells;
    }

private:
    /// The same one in every row, so that it moves as a key does.
    u32 oddElement(u32 rank, std::size_t ordinal) {
        std::vector<u32>& known = oddOnes_[rank];
        if (ordinal < known.size())
            return known[ordinal];
        OddElement odd;
        if (rank < seen_.paddingRank) {
            const u32 origin = seen_.firstOrigins[rank];
            odd = {origin, outline_.text(origin), outline_.level(origin)};
        } else {
            const KeyScale& scale = outline_.scale;
            odd.text = seen_.otherTexts[rank - seen_.paddingRank];
            const double value = parseNumber(odd.text).value_or(Number{.real = scale.greatest}).real;
            odd.level = value <= scale.least ? 0.0F
                        : value < scale.greatest
                            ? static_cast<float>((value - scale.least) / (scale.greatest - scale.least))
                            : 1.0F;
        }
        outline_.oddElements.push_back(std::move(odd));
        ranks_.push_back(rank);
        return known.emplace_back(static_cast<u32>(ranks_.size()) - 1);
    }

    const Observation& seen_;
    Outline& outline_;
    /// By element.
    std::vector<u32> ranks_;
    std::vector<bool> used_;
    /// The elements by rank, and where each rank starts among them.
    std::vector<u32> byRank_;
    std::vector<u32> starts_;
    std::map<u32, std::vector<u32>> oddOnes_;
    std::vector<u32> before_;
};

PassInfo describeRow(u32 row, const Dump& dump, const CheckResult& result, const Way& way) {
    const std::optional<Fault>& fault = result.fault;
    const u32 pass = fault && row == fault->row        ? fault->pass
                     : row < result.rightPasses.size() ? result.rightPasses[row]
                                                       : none;
    const std::string place = fmt::format("{} {}", dump.lineNoun, dump.rows[row].line);
    PassInfo info{row == 0 ? PassShape::Input : PassShape::Unknown, "",
                  pass == none ? place : way.passes[pass].label()};
    if (fault && row == fault->row)
        info.purpose = fmt::format("{} in {}. {}", faultTitle(fault->kind), place,
                                   fault->explanation.substr(0, fault->explanation.find_last_not_of('.') + 1));
    else if (fault && row > fault->row)
        info.purpose = fmt::format("This is {}, which comes after the first wrong row", place);
    else
        info.purpose =
            fmt::format("This is {}, {}", place, pass == none ? "in which no fault shows" : "and it is right");
    return info;
}

/// Whether row k of the dump is pass k of the built-in run, as far as the rows show.
bool hasTheRunsPasses(const Observation& seen, const CheckResult& result) {
    const std::optional<Fault>& fault = result.fault;
    for (u32 row = 0; row < result.rightPasses.size(); ++row)
        if (result.rightPasses[row] != row || seen.rows[row].ranks.size() != result.outline->length)
            return false;
    return result.convention.empty() && (fault ? fault->pass == fault->row && fault->wrongCells != none
                                               : result.rightPasses.size() == seen.rows.size());
}

} // namespace

RunOpener runOfDump(const Dump& dump, const Observation& seen, const CheckResult& result, const Way& way,
                    const Arrangement& agreed) {
    const Outline& builtIn = *result.outline;
    const bool isAligned = hasTheRunsPasses(seen, result);
    Outline outline{.spec = builtIn.spec,
                    .title = "Your program",
                    .passNoun = isAligned ? "Pass" : "Row",
                    .can = {.tellTiesApart = seen.hasOrigins},
                    .n = builtIn.n,
                    .length = builtIn.n,
                    .scale = builtIn.scale,
                    .arrays = {"keys"}};
    // Padding is drawn only where it was printed.
    for (const ObservedRow& row : seen.rows)
        outline.length =
            greater(outline.length, row.showsPadding ? builtIn.length : static_cast<u32>(row.ranks.size()));
    const u32 wrongRow = result.fault ? result.fault->row : none;
    Recording recording;
    ElementNamer namer(seen, outline);
    for (u32 row = 0; row < seen.rows.size(); ++row) {
        recording.passes.push_back({namer.name(seen.rows[row], row == wrongRow ? agreed : Arrangement())});
        outline.passes.push_back(describeRow(row, dump, result, way));
    }
    for (u32 index = 0; index < agreed.size(); ++index)
        if (agreed[index] != none && !seen.holds(wrongRow, index, agreed[index]))
            recording.passes[wrongRow].differences.push_back(index);
    recording.outline = std::make_shared<const Outline>(outline);

    RunOpener reference = builtInRun(builtIn.spec);
    if (!isAligned) {
        Recording expected = recording;
        outline.title = "Expected";
        if (result.fault) {
            // Where the rows do not tell what the wrong one should hold, the last right one stays beside it.
            const bool isKnown = wrongRow == 0 || std::ranges::count(agreed, none) < std::ssize(agreed);
            expected.passes.resize(wrongRow + u32{isKnown});
            outline.passes.resize(expected.passes.size());
            if (isKnown) {
                expected.passes.back().cells = agreed;
                expected.passes.back().cells.resize(outline.length, none);
                outline.passes.back().purpose =
                    result.fault->againstSorted ? "The sorted array"
                    : std::ranges::count(agreed, none) == 0
                        ? "What this row should hold"
                        : "What this row should hold; a cell is empty where the rows do not tell";
            }
        }
        const auto hasOddOnes = [&](const Recording::Pass& pass) {
            return std::ranges::any_of(pass.cells, [&](u32 cell) { return outline.odd(cell); });
        };
        if (std::ranges::none_of(expected.passes, hasOddOnes))
            outline.oddElements.clear();
        expected.outline = std::make_shared<const Outline>(std::move(outline));
        reference = recordedRun(std::move(expected));
    }
    RunOpener run = recordedRun(std::move(recording));
    run.reference = std::make_shared<const RunOpener>(std::move(reference));
    return run;
}

} // namespace sortscope
