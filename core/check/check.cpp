#include "core/check/check.h"

#include "core/check/diagnose.h"

#include <algorithm>
#include <unordered_map>

namespace sortscope {
namespace {

/// Another convention is blamed for a dump's start only if it explains this many more rows: one could be chance.
constexpr std::size_t rowsToSuggestConvention = 2;

class Checker {
public:
    Checker(const Dump& dump, const std::shared_ptr<Run>& run, const std::shared_ptr<Backend>& backend,
            const CheckOptions& options, const Progress& progress)
        : outline_(run->outline()), blockSize_(options.blockSize),
          seen_(observe(dump, *run, options.indicesOnly)), context_{backend, options.memoryBudget, seen_, progress},
          matcher_(dump, seen_, outline_->n), diagnosis_(dump, seen_, *outline_, matcher_) {
        references_.push_back(referenceOf(run, context_));
    }

    CheckResult check() {
        alignment_ = matcher_.align(reference(), Compared::Elements);
        const bool backwards = !alignment_.allRight() && wrongRow() <= 1 && sortsTheOtherWay();
        if (!alignment_.allRight() && !backwards)
            chooseConvention();
        if (!alignment_.allRight() && !backwards)
            followSchedule();

        CheckResult result{.outline = outline_,
                           .convention = reference().convention,
                           .conventionDescription = reference().description,
                           .lastPass = reference().lastPass(),
                           .rightPasses = alignment_.passes,
                           .valuesChecked = seen_.hasOrigins};
        if (!alignment_.allRight()) {
            result.outcome = CheckOutcome::Fault;
            result.fault = findFault(backwards);
        } else if (matcher_.differences(rowCount() - 1, reference().row(result.lastPass).values, Compared::Keys, 1) >
                   0) {
            result.outcome = CheckOutcome::Unfinished;
        } else if (scheduledFrom_ != none) {
            result.outcome = CheckOutcome::InvariantsHold;
        } else if (!result.convention.empty()) {
            result.outcome = CheckOutcome::OtherConvention;
        }
        if (scheduledFrom_ == none)
            result.passesLeftOut =
                static_cast<u32>(changesLeftOut(result.fault ? result.fault->pass : result.lastPass + 1).size());
        result.excerpt = makeExcerpt(result.fault);
        return result;
    }

private:
    Reference& reference() const { return *references_.back(); }
    u32 rowCount() const { return static_cast<u32>(seen_.rows.size()); }
    u32 wrongRow() const { return static_cast<u32>(alignment_.passes.size()); }

    void chooseConvention() {
        Alignment byKeys = seen_.hasOrigins ? matcher_.align(reference(), Compared::Keys) : alignment_;
        if (!byKeys.allRight() && isRearrangement(static_cast<u32>(byKeys.passes.size()))) {
            std::size_t toBeat = byKeys.passes.size() + rowsToSuggestConvention;
            for (const auto& make : otherConventions(outline_, context_)) {
                auto other = make();
                if (!other)
                    continue;
                Alignment alignment =
                    matcher_.align(*other, other->mustMatchWhole ? Compared::Elements : Compared::Keys);
                if (!alignment.allRight() && (other->mustMatchWhole || alignment.passes.size() < toBeat))
                    continue;
                toBeat = alignment.passes.size() + 1;
                byKeys = std::move(alignment);
                references_.push_back(std::move(other));
                alignment_ = seen_.hasOrigins ? matcher_.align(reference(), Compared::Elements) : byKeys;
                if (byKeys.allRight())
                    break;
            }
        }
        if (alignment_.passes.size() >= byKeys.passes.size())
            return;
        for (auto& other : reference().otherTieRules()) {
            if (Alignment alignment = matcher_.align(*other, Compared::Elements);
                alignment.passes.size() >= byKeys.passes.size()) {
                alignment_ = std::move(alignment);
                references_.push_back(std::move(other));
                return;
            }
        }
    }

    /// No convention loses a key, so a row that does is not worth trying them for.
    bool isRearrangement(u32 row) const {
        std::vector<u32> printed = seen_.rows[row].ranks;
        std::vector<u32> input = seen_.ranks;
        std::sort(printed.begin(), printed.end());
        std::sort(input.begin(), input.end());
        return printed.size() < input.size() || printed == input;
    }

    /// A task-queue sort may fill its buckets through atomics, in any order. The next pivots depend on that order, and
    /// so does every pass until the buckets are sorted. If the first wrong row follows such a scatter, this
    /// holds the rows from there to what is certain: no key is lost or leaves its bucket, and the merges are
    /// exact.
    void followSchedule() {
        const std::vector<PassInfo>& passes = reference().passes();
        u32 scatter = alignment_.passes.empty() ? 0 : alignment_.passes.back() + 1;
        while (scatter < passes.size() && passes[scatter].shape != PassShape::Scatter)
            ++scatter;
        // Another order makes other tasks, so the number of rows says nothing about which pass this one is.
        if (!outline_->algorithm->hasTasks || scatter >= passes.size() ||
            (scatter > alignment_.guesses[0] && scatter > matcher_.nearestPass(reference(), wrongRow(), 0)))
            return;

        scheduledFrom_ = wrongRow();
        buckets_ = reference().row(scatter);
        std::erase_if(buckets_.chunks, [](const Chunk& chunk) { return chunk.label.empty(); });
        alignment_.guesses.clear();
        for (u32 row = scheduledFrom_, last = scatter; row < rowCount(); ++row) {
            const auto distanceTo = [&](u32 pass) {
                return matcher_.differences(row, expectedRow(row, pass).values, Compared::Elements);
            };
            u32 pass = matcher_.nearestPass(reference(), row, last);
            if (passes[pass].shape == PassShape::Merge) {
                if (passes[last].shape != PassShape::Merge && distanceTo(last) <= distanceTo(pass))
                    pass = last;
            } else if (row == scheduledFrom_ &&
                       distanceTo(pass) < matcher_.differences(row, reference().row(pass).values, Compared::Elements)) {
                // It is nearer to that pass only by the chance of its order.
                pass = scatter;
            }
            if (distanceTo(pass) > 0) {
                alignment_.guesses = {pass};
                return;
            }
            alignment_.passes.push_back(last = pass);
        }
    }

    /// What the reference has, or for a row that depends on scheduling, the nearest that it could have had.
    Row expectedRow(u32 row, u32 pass) const {
        if (scheduledFrom_ == none || row < scheduledFrom_)
            return reference().row(pass);
        if (reference().passes()[pass].shape != PassShape::Merge)
            return withinBuckets(row, buckets_);
        // The keys of a merge are certain. Each stretch of equal ones may come in any order.
        Row merged = reference().row(pass);
        Row ties{.range = merged.range, .values = merged.values};
        for (const Chunk& chunk : merged.chunks)
            for (u32 index = chunk.range.begin; index < chunk.range.end; ++index)
                if (index == chunk.range.begin ||
                    seen_.ranks[merged.values[index]] != seen_.ranks[merged.values[index - 1]])
                    ties.chunks.push_back({{index, index + 1}});
                else
                    ++ties.chunks.back().range.end;
        merged.values = withinBuckets(row, ties).values;
        return merged;
    }

    /// Reorders each chunk of `expected` to agree with the row in as many cells as it can.
    Row withinBuckets(u32 row, Row expected) const {
        const ObservedRow& actual = seen_.rows[row];
        const auto wanted = [&](u32 index) {
            return actual.origins.empty() ? actual.ranks[index] : actual.origins[index];
        };
        const auto identity = [&](u32 origin) { return actual.origins.empty() ? seen_.ranks[origin] : origin; };
        for (const Chunk& chunk : expected.chunks) {
            std::unordered_multimap<u32, u32> spare;
            std::vector<u32> open;
            for (u32 index = chunk.range.begin; index < chunk.range.end; ++index) {
                if (identity(expected.values[index]) != wanted(index)) {
                    spare.emplace(identity(expected.values[index]), expected.values[index]);
                    open.push_back(index);
                }
            }
            std::erase_if(open, [&](u32 index) {
                const auto found = spare.find(wanted(index));
                if (found == spare.end())
                    return false;
                expected.values[index] = spare.extract(found).mapped();
                return true;
            });
            std::vector<u32> left;
            left.reserve(spare.size());
            for (const auto& entry : spare)
                left.push_back(entry.second);
            std::sort(left.begin(), left.end());
            for (std::size_t i = 0; i < open.size(); ++i)
                expected.values[open[i]] = left[i];
        }
        return expected;
    }

    Fault findFault(bool backwards) {
        const u32 pass = alignment_.guesses[0];
        Fault fault = diagnosis_.fault(reference(), wrongRow(), pass, expectedRow(wrongRow(), pass));
        if (fault.owner)
            fault.owner = inUsersGrid(*fault.owner, reference().passes()[pass].launch, blockSize_);
        const u32 lastRight = alignment_.passes.empty() ? 0 : alignment_.passes.back();
        for (const u32 leftOut : changesLeftOut(pass))
            if (leftOut > lastRight)
                fault.earliestPass = lesser(fault.earliestPass, leftOut);
        if (pass > 0 && backwards) {
            fault.kind = FaultKind::WrongDirection;
            fault.explanation = outline_->spec.descending
                                    ? "Every row is right for an ascending sort, but the run is descending."
                                    : "Every row is right for a descending sort, but the run is ascending.";
        }
        return fault;
    }

    bool sortsTheOtherWay() const {
        std::vector<u32> last = seen_.rows.back().ranks;
        std::erase(last, seen_.paddingRank);
        if (!std::is_sorted(last.rbegin(), last.rend()) || std::is_sorted(last.begin(), last.end()))
            return false;
        RunSpec spec = outline_->spec;
        spec.descending = !spec.descending;
        auto run = std::make_shared<Run>(spec, context_.backend, context_.memoryBudget, context_.progress);
        return matcher_.align(*referenceOf(std::move(run), context_), Compared::Keys).allRight();
    }

    /// The passes before `end` that change the array and have no row.
    std::vector<u32> changesLeftOut(u32 end) const {
        std::vector<u32> leftOut;
        const auto shown = [&](u32 pass) {
            return std::binary_search(alignment_.passes.begin(), alignment_.passes.end(), pass);
        };
        std::vector<u32> before;
        for (u32 pass = 1, beforePass = none; pass < end; ++pass) {
            if (shown(pass) || !movesElements(reference().passes()[pass].shape))
                continue;
            if (beforePass != pass - 1)
                before = reference().row(pass - 1).values;
            std::vector<u32> after = reference().row(pass).values;
            const auto same = [&](u32 a, u32 b) {
                return seen_.hasOrigins ? a == b : seen_.ranks[a] == seen_.ranks[b];
            };
            if (!std::equal(before.begin(), before.end(), after.begin(), same))
                leftOut.push_back(pass);
            before = std::move(after);
            beforePass = pass;
        }
        return leftOut;
    }

    Excerpt makeExcerpt(const std::optional<Fault>& fault) const {
        Excerpt excerpt;
        const u32 first = fault ? fault->index / Excerpt::maxIndices * Excerpt::maxIndices : 0;
        excerpt.indices = {first, lesser(first + Excerpt::maxIndices, outline_->length)};
        std::vector<u32> passes = alignment_.passes;
        passes.insert(passes.end(), alignment_.guesses.begin(), alignment_.guesses.end());
        const u32 begin = fault ? fault->row - lesser(fault->row, Excerpt::maxRows / 2) : 0;
        for (u32 row = begin; row < passes.size() && row < begin + Excerpt::maxRows; ++row)
            excerpt.rows.push_back(diagnosis_.excerpt(reference(), row, passes[row],
                                                      expectedRow(row, passes[row]).values, excerpt.indices));
        excerpt.faultRow = fault ? fault->row - begin : none;
        return excerpt;
    }

    std::shared_ptr<const Outline> outline_;
    u32 blockSize_;
    Observation seen_;
    ReferenceContext context_;
    RowMatcher matcher_;
    Diagnosis diagnosis_;
    /// The last is the one in use. It may refer to earlier ones.
    std::vector<std::unique_ptr<Reference>> references_;
    Alignment alignment_;
    /// The first row that depends on scheduling, or `none`, and the buckets that its keys must stay in.
    u32 scheduledFrom_ = none;
    Row buckets_;
};

} // namespace

bool CheckResult::passes(bool strict) const {
    if (outcome == CheckOutcome::Fault || outcome == CheckOutcome::Unfinished)
        return false;
    return !strict || (outcome != CheckOutcome::OtherConvention && passesLeftOut == 0);
}

CheckedDump checkDump(const Source& source, RunSpec spec, const std::shared_ptr<Backend>& backend,
                      const CheckOptions& options, const Progress& progress) {
    CheckedDump checked{.inputFromDump = !spec.data};
    if (checked.inputFromDump) {
        if (options.indicesOnly)
            throw InputError("a dump of indices does not hold the keys: give the input too");
        checked.dump = readDump(source, std::nullopt, progress);
        spec.data = std::make_shared<Dataset>(firstRowAsInput(checked.dump, options.type));
    }
    const auto run = std::make_shared<Run>(std::move(spec), backend, options.memoryBudget, progress);
    if (!checked.inputFromDump)
        checked.dump = readDump(source, DumpWidth{run->outline()->n, run->outline()->length}, progress);
    checked.result = Checker(checked.dump, run, backend, options, progress).check();
    return checked;
}

} // namespace sortscope
