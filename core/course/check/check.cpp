#include "core/course/check/check.h"

#include "core/course/check/conventions.h"
#include "core/course/check/diagnose.h"
#include "core/course/check/dump_run.h"
#include "core/sorts/cpu/cpu_backend.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// Trying other settings means a whole run for each, which is only quick at the sizes that people print.
constexpr u64 maxKeysForOtherSettings = 1U << 16;
/// A replay of more cells than this takes too long, for a dump of only the input and the result.
constexpr u64 maxCellsForIdleReplay = 1U << 22;

/// Values for the settings that were left on `auto`: each on its own, and all together while they are few.
std::vector<Settings> otherSettings(const Outline& outline) {
    std::vector<Settings> all = {{}};
    for (const SettingInfo& setting : algorithmOf(outline).settings) {
        if (outline.spec.settings.contains(setting.name) || setting.cutsSegments || !setting.words.empty())
            continue;
        const std::vector<Settings> earlier = all;
        for (const u32 value : setting.suggestions)
            for (Settings settings : earlier)
                if (settings[setting.name] = value; value != outline.settings.at(setting.name))
                    all.push_back(std::move(settings));
    }
    all.erase(all.begin());
    std::ranges::stable_sort(all, {}, &Settings::size);
    if (all.size() > 400 || all.size() * outline.n > maxKeysForOtherSettings)
        std::erase_if(all,
                      [&](const Settings& each) { return each.size() > 1 || outline.n > maxKeysForOtherSettings; });
    return all;
}

class Checker {
public:
    Checker(Dump& dump, const std::shared_ptr<Run>& run, const CheckOptions& options, const Progress& progress)
        : dump_(dump), outline_(*run->outline()), options_(options), progress_(progress),
          seen_(observe(dump, outline_, options.indicesOnly)), diagnosis_(dump, seen_, outline_),
          family_(algorithmOf(outline_).family), rows_(static_cast<u32>(seen_.rows.size())),
          own_(runWay(run, seen_, progress)), result_{.outline = run->outline(), .valuesChecked = seen_.hasOrigins} {}

    CheckResult check() {
        const bool endsSorted = diagnosis_.isSorted(rows_ - 1) && !diagnosis_.damage(rows_ - 1);
        WrongRow wrong{.row = rows_};
        if (!judgeByEnds(endsSorted, wrong)) {
            fitAllWays();
            wrong = findWrongRow(fits_, dump_, seen_, progress_);
            if (wrong.row < rows_ && (family_ == Family::Quicksort || family_ == Family::BucketSort))
                allowFreedom(wrong, endsSorted);
        }
        if (wrong.row > 1 && wrong.row < rows_ && startsAnotherSort(wrong.row))
            throw dump_.errorAt(dump_.rows[wrong.row],
                                "the keys were sorted, and another sort seems to start here: check one at a time");
        // Rows that never change are no start of a sort.
        if (wrong.row == rows_ && !endsSorted && rows_ > 1 && std::ranges::count(seen_.rows, seen_.rows[0]) == rows_ &&
            startsWithInput())
            wrong.row = rows_ - 1;

        const auto read = std::ranges::find_if(
            fits_, [&](const Fit& each) { return !wrong.candidates.empty() && &each.way == wrong.candidates[0].way; });
        const Fit& fit = read == fits_.end() ? fits_[0] : *read;
        result_.lastPass = fit.way.lastPass();
        result_.rightPasses = fit.rightPasses();
        result_.rightPasses.resize(lesser(fit.rightRows(), wrong.row));
        // With a fault, a convention is named only if the rows single it out.
        if (wrong.candidates.size() == 1 || wrong.row == rows_ || fit.rightRows() > 1) {
            result_.convention = fit.way.convention;
            result_.conventionDescription = fit.way.description;
        }
        Arrangement agreed;
        if (wrong.row < rows_) {
            agreed = diagnosis_.agreedRow(wrong);
            Fault& fault = result_.fault.emplace(diagnosis_.fault(wrong, agreed));
            if (fault.owner)
                fault.owner = inUsersGrid(*fault.owner, fit.way.passes[fault.pass].launch, options_.blockSize);
            result_.excerpt = diagnosis_.excerpt(fault, agreed);
        }
        result_.outcome = result_.fault                 ? CheckOutcome::Fault
                          : !endsSorted                 ? CheckOutcome::Unfinished
                          : byInvariants_               ? CheckOutcome::InvariantsHold
                          : !result_.convention.empty() ? CheckOutcome::OtherConvention
                                                        : CheckOutcome::Match;
        if (!byInvariants_)
            result_.passesLeftOut = countLeftOut(fit);
        result_.keysMove = seen_.rows[0] != seen_.rows[lesser(wrong.row, rows_ - 1)];
        if (options_.keepsRows)
            result_.run = runOfDump(dump_, seen_, result_, fit.way, agreed);
        return std::move(result_);
    }

private:
    bool startsWithInput() const {
        for (u32 index = 0; index < seen_.rows[0].ranks.size(); ++index)
            if (!seen_.holds(0, index, index))
                return false;
        return true;
    }

    bool startsAnotherSort(u32 row) const {
        const std::vector<u32>& ranks = seen_.rows[row].ranks;
        const auto strangers = std::ranges::count_if(ranks, [&](u32 rank) { return rank > seen_.paddingRank; });
        return diagnosis_.isSorted(row - 1) &&
               (seen_.rows[row] == seen_.rows[0] || (2 * strangers > seen_.n && ranks != seen_.rows.back().ranks));
    }

    /// A dump of only the input and the result shows nothing of the way between. Small ones are still fitted, since
    /// their last row may be that of an early pass.
    bool judgeByEnds(bool endsSorted, WrongRow& wrong) {
        const bool hasInput = startsWithInput();
        if (rows_ > (hasInput ? 2 : 1))
            return false;
        const bool tiesAreRight = !algorithmOf(outline_).stable || diagnosis_.ordersTies(rows_ - 1, false);
        const bool isLarge = u64{outline_.length} * outline_.passes.size() > maxCellsForIdleReplay;
        if (endsSorted && !tiesAreRight ? !isLarge || diagnosis_.ordersTies(rows_ - 1, true) : !isLarge && !endsSorted)
            return false;
        replays_ = !isLarge || options_.strict;
        fits_.push_back({own_, {}});
        if (hasInput)
            fits_[0].passes.push_back({0, 1});
        if (fits_[0].rightRows() < rows_ && endsSorted && tiesAreRight)
            fits_[0].passes.push_back({own_.lastPass(), own_.lastPass() + 1});
        wrong.row = fits_[0].rightRows();
        return true;
    }

    /// Keeps the ways that explain the most rows. Of those that explain all, it keeps the run's own, or else the one
    /// that has the fewest passes without a row.
    void consider(Way way) {
        if (settled_)
            return;
        Fit fit = fitWay(std::move(way), seen_, Compared::Elements, progress_);
        std::vector<Way> tieRules;
        if (seen_.hasOrigins && fit.rightRows() < rows_ && fit.way.otherTieRules &&
            fitWay(fit.way, seen_, Compared::Keys, progress_).rightRows() > fit.rightRows())
            tieRules = fit.way.otherTieRules(fit.way);
        const u32 best = fits_.empty() ? 0 : fits_[0].rightRows();
        if (fit.rightRows() == rows_) {
            settled_ = fits_.empty() || fit.unshownPasses().empty();
            if (best < rows_ || fit.unshownPasses().size() < fits_[0].unshownPasses().size())
                fits_ = {std::move(fit)};
        } else if (fit.rightRows() >= best) {
            fits_.resize(fit.rightRows() > best ? 0 : fits_.size());
            fits_.push_back(std::move(fit));
        }
        for (Way& other : tieRules)
            consider(std::move(other));
    }

    void fitAllWays() {
        consider(own_);
        const auto backend = openCpuBackend();
        for (Settings settings : settled_ ? std::vector<Settings>() : otherSettings(outline_)) {
            std::string description = settings.size() == 1 ? "the setting" : "the settings";
            for (const auto& [name, value] : settings)
                description += fmt::format(" {}={}", name, value);
            RunSpec spec = outline_.spec;
            spec.settings.merge(settings);
            try {
                if (!settled_)
                    consider(named(runWay(std::make_shared<BuiltInRun>(spec, backend, 0, progress_), seen_, progress_),
                                   "settings", description));
            } catch (const InputError&) {
                // These values do not go together.
                continue;
            }
        }
        if (!settled_ && outline_.n > 1)
            addOtherWays(family_, outline_, seen_, [this](Way way) { consider(std::move(way)); });
    }

    /// A partition adds to the places before which no key is greater than any after, and takes none away.
    bool keepsPartitions(u32 row) const {
        const auto cutsOf = [&](const std::vector<u32>& ranks) {
            std::vector<u32> least(ranks.size() + 1, none);
            for (std::size_t index = ranks.size(); index-- > 0;)
                least[index] = lesser(ranks[index], least[index + 1]);
            std::vector<u32> cuts;
            for (u32 index = 0, greatest = 0; index < ranks.size(); ++index)
                if (greatest = greater(greatest, ranks[index]); greatest <= least[index + 1])
                    cuts.push_back(index);
            return cuts;
        };
        return std::ranges::includes(cutsOf(seen_.rows[row].ranks),
                                     cutsOf(row > 0 ? seen_.rows[row - 1].ranks : seen_.ranks));
    }

    /// The first row from `first` on that leaves the buckets of the next scatter, and has not the keys of a later pass.
    /// Another order in a bucket gives other pivots, so nothing more is certain until the buckets are sorted.
    u32 firstOutsideBuckets(const Fit& fit, u32 first) const {
        std::vector<bool> right(rows_);
        bool scattered = false;
        replay(fit.way, seen_, progress_, [&](u32 pass, const Arrangement& origins) {
            if (!scattered && (first == 0 || pass > fit.passes[first - 1].begin)) {
                const std::vector<Range> buckets = fit.way.buckets(pass, origins);
                scattered = !buckets.empty();
                for (u32 row = first; row < rows_; ++row)
                    right[row] = sameInBuckets(seen_, row, origins, buckets);
            } else if (scattered && right[first]) {
                for (u32 row = first; row < rows_; ++row)
                    right[row] = right[row] || seen_.matches(row, origins, Compared::Keys);
            }
            return true;
        });
        return static_cast<u32>(std::find(right.begin() + first, right.end(), false) - right.begin());
    }

    /// Holds the rows from the wrong one on to invariants instead, unless that row breaks them too.
    void allowFreedom(WrongRow& wrong, bool endsSorted) {
        const bool partitions = family_ == Family::Quicksort;
        const u32 end = partitions ? rows_ : firstOutsideBuckets(fits_[0], wrong.row);
        u32 row = wrong.row;
        while (row < end && !diagnosis_.damage(row) && (!partitions || keepsPartitions(row)))
            ++row;
        row = row == rows_ && !endsSorted ? rows_ - 1 : row;
        // Rows before and after that follow the known scheme show that the program has no other.
        if (row == wrong.row ||
            (partitions && !wrong.candidates.empty() && wrong.candidates[0].confirmed && wrong.candidates[0].from > 0))
            return;
        byInvariants_ = true;
        wrong = {row, {}};
    }

    u32 countLeftOut(const Fit& fit) const {
        std::vector<u32> unshown = fit.unshownPasses();
        if (const auto& fault = result_.fault) {
            const u32 lastRight = result_.rightPasses.empty() ? 0 : result_.rightPasses.back();
            std::erase_if(
                unshown, [&](u32 pass) { return pass >= (fault->latestPass == none ? lastRight : fault->latestPass); });
        }
        if (unshown.empty() || !replays_)
            return static_cast<u32>(unshown.size());
        u32 count = 0;
        Arrangement before;
        replay(fit.way, seen_, progress_, [&](u32 pass, const Arrangement& origins) {
            count += std::ranges::binary_search(unshown, pass) &&
                     !seen_.matches(rows_ - 1, origins, Compared::Elements) &&
                     !std::ranges::equal(before, origins, [&](u32 a, u32 b) { return seen_.alike(a, b); });
            before = origins;
            return pass < unshown.back();
        });
        return count;
    }

    const Dump& dump_;
    const Outline& outline_;
    const CheckOptions& options_;
    const Progress& progress_;
    Observation seen_;
    Diagnosis diagnosis_;
    Family family_;
    u32 rows_;
    Way own_;
    CheckResult result_;
    /// All have equally many right rows.
    std::vector<Fit> fits_;
    /// No other way can be better.
    bool settled_ = false;
    bool replays_ = true;
    bool byInvariants_ = false;
};

CheckedDump checkOnce(const RawInput& source, RunSpec spec, const std::shared_ptr<Backend>& backend,
                      const CheckOptions& options, bool skipsHeader, const Progress& progress) {
    CheckedDump checked{.inputFromDump = !spec.data};
    if (checked.inputFromDump) {
        checked.dump = readDump(source, std::nullopt, skipsHeader, progress);
        spec.data = std::make_shared<Dataset>(firstRowAsInput(checked.dump, options.type));
    }
    const auto run = std::make_shared<BuiltInRun>(std::move(spec), backend, options.memoryBudget, progress);
    if (const Outline& outline = *run->outline(); !checked.inputFromDump)
        checked.dump =
            readDump(source, DumpWidth{outline.n, outline.length, outline.data().words}, skipsHeader, progress);
    else if (outline.data().words)
        checked.dump.setWords(*outline.data().words);
    const Dump& dump = checked.dump;
    if (!dump.words.empty() && !options.indicesOnly &&
        std::ranges::none_of(dump.rows[0].keys, [&](u32 cell) { return dump.words.contains(dump.cell(cell)); }))
        throw dump.errorAt(
            dump.rows[0],
            "the keys are words, but this row has numbers: print the words, or add --origins for a dump of indices");
    CheckedDump judged = checkRows(std::move(checked.dump), run, options, progress);
    judged.inputFromDump = checked.inputFromDump;
    return judged;
}

} // namespace

CheckedDump checkRows(Dump dump, const std::shared_ptr<Run>& run, const CheckOptions& options,
                      const Progress& progress) {
    CheckResult result = Checker(dump, run, options, progress).check();
    dump.text = {};
    for (DumpRow& row : dump.rows)
        row.keys = row.values = std::vector<u32>();
    return {std::move(dump), std::move(result)};
}

bool CheckResult::passes(bool strict) const {
    if (outcome == CheckOutcome::Fault || outcome == CheckOutcome::Unfinished)
        return false;
    return !strict || (outcome != CheckOutcome::OtherConvention && passesLeftOut == 0);
}

CheckedDump checkDump(const RawInput& source, const RunSpec& spec, const std::shared_ptr<Backend>& backend,
                      const CheckOptions& options, const Progress& progress) {
    if (!spec.data && options.indicesOnly)
        throw InputError("a dump of indices does not hold the keys: give the input too");
    CheckedDump checked = checkOnce(source, spec, backend, options, false, progress);
    const std::optional<Fault>& fault = checked.result.fault;
    const DumpRow& first = checked.dump.rows[0];
    const std::vector<u32>& right = checked.result.rightPasses;
    // A first row 0 1 2 ... is a header, or an input that is already sorted. Only more rows can tell.
    if (checked.dump.mayHaveHeader && fault && (!spec.data || right.empty() || right[0] > 0)) {
        CheckedDump other = checkOnce(source, spec, backend, options, true, progress);
        if (spec.data || (other.result.rightPasses.size() > greater(fault->row, 2) && other.result.keysMove))
            return other;
        if (fault->row <= 1)
            throw checked.dump.errorAt(first, "this row may number the columns, or be the input: give the input too, "
                                              "or put \"index:\" or \"input:\" before the row");
    }
    const Outline& outline = *checked.result.outline;
    if (fault && !spec.data && algorithmOf(outline).family == Family::Radix && isFloatType(outline.data().type()) &&
        fault->kind != FaultKind::LostKey && fault->row == 1 && checked.dump.rows.size() > 2)
        throw checked.dump.errorAt(
            first, "this sort reads every bit of a key, and printed floats may be rounded: give the input too");
    return checked;
}

} // namespace sortscope
