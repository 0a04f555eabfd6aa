#include "core/recorded/keys/verdict.h"

#include "core/base/text.h"
#include "core/recorded/keys/inputs.h"
#include "core/recorded/keys/trail.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace sortscope {
namespace {

/// Says what is wrong with one result, and points to what can be seen of the cause.
class SortJudge {
public:
    SortJudge(const Capture& capture, const ArrayHistory& history, const CapturedSort& sort)
        : capture_(capture), history_(history), sort_(sort), result_(*sort.result), keys_(sort.resultKeys(history)),
          descents_(findDescents(sort.field, keys_, sort.descending)) {
        finding_.array = result_.array;
        blame(lesser(result_.time / 2, sort.passes.end - 1));
        finding_.launch = none;
        if (sort.download)
            finding_.witness.line = sort.download->line;
    }

    std::string summary() const {
        if (!sort_.isPermutation) {
            const KeyBits missing = unmatched(sort_.keys, keys_);
            return fmt::format(
                "{} lacks {} of the {} keys{}", name(result_.array),
                groupedDigits(std::max<std::size_t>(missing.size(), 1)), groupedDigits(sort_.n()),
                missing.empty() ? "" : (missing.size() == 1 ? ": " : ", such as ") + sort_.field.text(missing.front()));
        }
        const u32 index = descents_.front();
        return fmt::format("{} is not sorted: {} comes before {} at index {}",
                           sort_.sortsIndices ? "the order in " + name(result_.array) : name(result_.array),
                           sort_.field.text(keys_[index - 1]), sort_.field.text(keys_[index]),
                           result_.cells.begin + index - 1);
    }

    Finding lostKey(std::vector<Finding>& others) {
        finding_.kind = FindingKind::LostKey;
        finding_.count = std::max<std::size_t>(unmatched(sort_.keys, keys_).size(), 1);
        const KeyTrail trail(capture_, history_, sort_);
        Snippet spoilt = result_;
        for (u32 pass = sort_.passes.begin; pass < sort_.passes.end && launchTime(pass) <= result_.time; ++pass) {
            const KeyRegion& region = trail.regions()[trail.stationOf(pass).after];
            if (!history_.writes(region.array, launchTime(pass) - 1, launchTime(pass)).empty() &&
                !trail.holdsAllKeys(region, launchTime(pass))) {
                spoilt = {region.array, {region.firstCell, region.firstCell + sort_.n()}, launchTime(pass)};
                break;
            }
        }
        std::string cause = spoilt.time % 2 == 0 && spoilt.time > 0
                                ? explainLoss(spoilt)
                                : "Check which cells are copied back, and where the padding goes.";
        // Equal keys that are sent to one cell do harm after all.
        const auto clash = std::ranges::find_if(others, [&](const Finding& note) {
            return !note.isError && note.kind <= FindingKind::RaceAcrossBlocks && note.array == spoilt.array &&
                   note.pass == finding_.pass;
        });
        if (clash != others.end()) {
            cause = fmt::format(
                "In launch {}, threads {} and {} both write {}[{}], so another cell gets no key. Give equal keys "
                "different places, for example in the order of their indices.",
                finding_.launch, clash->other.thread, clash->witness.thread, name(spoilt.array),
                clash->index.value_or(0));
            finding_.witness = clash->witness;
            finding_.other = clash->other;
            finding_.index = clash->index;
            others.erase(clash);
        }
        finding_.message = fmt::format("At the end {}. {}", summary(), cause);
        return finding_;
    }

    Finding unsorted() {
        finding_.kind = FindingKind::Unsorted;
        finding_.count = descents_.size();
        finding_.index = result_.cells.begin + descents_.front() - 1;
        finding_.cells = 2;
        std::string hint;
        for (const auto explain :
             {&SortJudge::otherBuffer, &SortJudge::untouchedCells, &SortJudge::otherOrder, &SortJudge::sortedRuns})
            if (hint.empty())
                hint = (this->*explain)();
        if (hint.empty())
            hint = withNumbers("{} pair{s} of neighbours ", {descents_.size()}) +
                   (descents_.size() == 1 ? "is" : "are") +
                   " out of order. Step through the passes to find the first that does less than it should.";
        finding_.message = fmt::format("At the end {}. {}", summary(), hint);
        return finding_;
    }

    /// The length of the equal stretches that are each sorted, in either direction, or 0.
    u32 runLength() const {
        const auto isSortedIn = [&](u32 length) {
            for (std::size_t begin = 0; begin < keys_.size(); begin += length)
                if (const auto run =
                        std::span(keys_).subspan(begin, std::min<std::size_t>(length, keys_.size() - begin));
                    !findDescents(sort_.field, run, false).empty() && !findDescents(sort_.field, run, true).empty())
                    return false;
            return true;
        };
        u32 length = std::reduce(descents_.begin(), descents_.end(), 0U, std::gcd<u32, u32>);
        for (u32 power = std::bit_floor(sort_.n() - 1); power >= 4 && power > length; power /= 2)
            if (isSortedIn(power))
                length = power;
        // A single fault divides any array into two runs.
        return length >= lesser(4, sort_.n() / 2) && length > 1 &&
                       (descents_.size() > 1 || sort_.n() % length == 0 || std::has_single_bit(length))
                   ? length
                   : 0;
    }

private:
    const std::string& name(u32 array) const { return capture_.report.arrayNames[array]; }

    void blame(u32 pass) {
        finding_.pass = pass;
        if (pass > 0) {
            finding_.launch = launchNumber(capture_, pass);
            finding_.witness = {capture_.launches[pass - 1].launchLine};
        }
    }

    std::string explainLoss(const Snippet& spoilt) {
        const u32 pass = spoilt.time / 2;
        const KeyField field = sort_.movingField();
        const KeyBits cells = field.read(history_, spoilt.array, spoilt.cells, spoilt.time);
        KeyBits wanted = sort_.keys;
        if (sort_.sortsIndices)
            std::iota(wanted.begin(), wanted.end(), 0);
        const KeyBits extra = unmatched(cells, wanted);
        blame(pass);
        finding_.array = spoilt.array;
        // The last store to each cell, by its place among the cells.
        std::vector<u32> stores(cells.size(), none);
        const Range logged = capture_.launches[pass - 1].accesses;
        for (u32 number = logged.begin; number < logged.end; ++number)
            if (const Access& access = capture_.accesses[number];
                access.kind == AccessKind::Store && access.array == spoilt.array)
                if (const u32 cell = field.hitBy(access).cell; spoilt.cells.contains(cell))
                    stores[cell - spoilt.cells.begin] = number;
        const auto isExtra = [&](u32 cell) { return std::ranges::binary_search(extra, cells[cell]); };
        const auto isKey = [&](u32 cell) { return std::ranges::find(wanted, cells[cell]) != wanted.end(); };
        std::optional<u32> first;
        for (u32 cell = 0; cell < cells.size(); ++cell)
            if (isExtra(cell) &&
                (!first || (spoilt.array == sort_.input.array ? stores[cell] < stores[*first]
                                                              : stores[cell] == none && stores[*first] != none)))
                first = cell;
        if (!first)
            return fmt::format("Launch {} loses the first.", finding_.launch);
        finding_.index = spoilt.cells.begin + *first;
        const std::string cell = fmt::format("{}[{}]", name(spoilt.array), *finding_.index);
        const std::string value = fmt::format("{}, {}", field.text(cells[*first]),
                                              isKey(*first) ? "which is then there once too often" : "which is no key");
        if (stores[*first] != none) {
            const Access& store = capture_.accesses[stores[*first]];
            finding_.witness = {capture_.report.sites[store.site], store.block, store.thread, stores[*first]};
            return fmt::format(
                "In launch {}, thread {} sets {} to {}. Check that each key that is overwritten has been saved, and "
                "that it is written back.",
                finding_.launch, store.thread, cell, value);
        }
        if (!capture_.launches[pass - 1].isLogged)
            return fmt::format("Launch {} is the first to lose one: it leaves {} as {}.", finding_.launch, cell, value);
        return fmt::format(
            "In launch {} no thread writes {}, so it keeps {}. Check that the threads cover every cell, and that no "
            "two keys get the same place.",
            finding_.launch, cell, value);
    }

    std::string otherBuffer() {
        const u32 bytes = sort_.n() * sort_.field.stride;
        for (u32 array = 0; array < capture_.arrays.size() && !sort_.sortsIndices; ++array) {
            if (array == result_.array || capture_.arrays[array].bytes < bytes ||
                history_.writes(array, sort_.input.time, result_.time).empty())
                continue;
            const KeyBits cells = sort_.field.read(history_, array, {0, sort_.n()}, result_.time);
            if (unorderedHash(cells) == unorderedHash(keys_) &&
                (findDescents(sort_.field, cells, false).empty() || findDescents(sort_.field, cells, true).empty()))
                return fmt::format("The sorted keys are in {}: take the result from there.", name(array));
        }
        return {};
    }

    /// Cells that no launch touches, or else the tail that a launch leaves out though all its threads have work.
    std::string untouchedCells() {
        const KeyTrail trail(capture_, history_, sort_);
        std::vector<bool> isEverTouched(trail.length());
        std::optional<std::pair<u32, u32>> firstShort;
        for (u32 pass = sort_.passes.begin; pass <= finding_.pass; ++pass) {
            const CapturedLaunch& launch = capture_.launches[pass - 1];
            if (!launch.isLogged)
                return {};
            u32 end = 0;
            u64 lastThread = 0;
            for (const Access& access : accessesOf(capture_, pass)) {
                const u32 cell = access.touchesMemory() ? trail.fieldOf(access.array).hitBy(access).cell : none;
                if (const u32 region = cell == none ? none : trail.regionOf(access.array, cell); region != none) {
                    isEverTouched[cell - trail.regions()[region].firstCell] = true;
                    end = greater(end, cell - trail.regions()[region].firstCell + 1);
                    lastThread = std::max(lastThread, u64{access.block} * launch.threads() + access.thread);
                }
            }
            if (!firstShort && end > 0 && end + 1 < sort_.n() && launch.parent == 0 && lastThread > 0 &&
                lastThread + 2 >= u64{launch.blocks()} * launch.threads())
                firstShort = {pass, end};
        }
        const auto gap = std::find(isEverTouched.begin(), isEverTouched.begin() + sort_.n(), false);
        Range cells{static_cast<u32>(gap - isEverTouched.begin()),
                    static_cast<u32>(std::find(gap, isEverTouched.begin() + sort_.n(), true) - isEverTouched.begin())};
        const bool isNever = !cells.empty();
        if (!isNever && !firstShort)
            return {};
        cells = isNever ? cells : Range{firstShort->second, sort_.n()};
        if (firstShort || sort_.passes.begin <= finding_.pass)
            blame(firstShort ? firstShort->first : sort_.passes.begin);
        const KeyRegion& region =
            trail.regions()[sort_.passes.contains(finding_.pass) ? trail.stationOf(finding_.pass).before : 0];
        finding_.array = region.array;
        finding_.index = region.firstCell + cells.begin;
        finding_.cells = cells.size();
        const std::string first = fmt::format("{}[{}]", name(region.array), *finding_.index);
        return fmt::format(
            "{} no thread touches {}. Check that there are enough threads, and the bounds of their indices.",
            isNever ? "In all launches," : fmt::format("In launch {}", finding_.launch),
            cells.size() == 1
                ? first
                : fmt::format("{} to {}[{}]", first, name(region.array), region.firstCell + cells.end - 1));
    }

    std::string otherOrder() {
        const u32 width = 8 * sort_.field.bytes();
        for (u32 bits = width; bits > 0 && sort_.n() >= 8; --bits) {
            const auto low = [&](u64 key) { return key << (64 - bits); };
            if (!std::ranges::is_sorted(keys_, {}, low) || low(keys_.front()) == low(keys_.back()))
                continue;
            return bits == width ? "It is sorted by the keys' bits, in which negative numbers come last. Treat the "
                                   "sign bit apart."
                                 : withNumbers("It is sorted by the lowest {} bit{s} of its keys: the passes for the "
                                               "higher bits are missing.",
                                               {bits});
        }
        return {};
    }

    std::string sortedRuns() {
        const u32 length = runLength();
        return length == 0
                   ? ""
                   : withNumbers(
                         "It is {} sorted runs of {} keys: a last pass may be missing, or may pair the wrong keys.",
                         {divideUp(sort_.n(), length), length});
    }

    const Capture& capture_;
    const ArrayHistory& history_;
    const CapturedSort& sort_;
    const Snippet& result_;
    KeyBits keys_;
    std::vector<u32> descents_;
    Finding finding_;
};

/// Whether the output has the keys in order, and not as the kernels left them: the host has then finished the sort.
bool printsInOrder(const std::string& output, const CapturedSort& sort, const KeyBits& result) {
    KeyBits sorted = sort.keys;
    std::ranges::sort(sorted, {}, [&](u64 key) { return sort.field.rank(key); });
    if (sort.descending)
        std::ranges::reverse(sorted);
    const auto wrong = static_cast<u32>(std::ranges::mismatch(sorted, result).in1 - sorted.begin());
    const QString text = QString::fromStdString(output);
    const auto prints = [&](const KeyBits& keys) {
        QStringList numbers;
        for (u32 index = wrong - lesser(wrong, 8); index < lesser(wrong + 24, sort.n()); ++index)
            numbers += QRegularExpression::escape(QString::fromStdString(sort.field.text(keys[index])));
        return text.contains(QRegularExpression(numbers.join("\\D+")));
    };
    return prints(sorted) && !prints(result);
}

/// A program may sort many short arrays at once, or leave the last merge to the host.
bool meansRuns(const Capture& capture) {
    static const QRegularExpression words("batch(?!er)|segment|per_?row|(sort|num|n)_?rows|rows?_?sort|(host|cpu)_?"
                                          "merge|merge\\w*(host|cpu)|(inplace_|std::)merge",
                                          QRegularExpression::CaseInsensitiveOption);
    return QString::fromStdString(codeOf(capture)).contains(words);
}

/// A size that counts keys where it should count bytes.
std::optional<Finding> shortDownload(const Capture& capture, const CapturedSort& sort) {
    const Transfer* const copy = sort.download;
    if (copy == nullptr || copy->bytes != sort.n() || sort.field.stride == 1 || sort.n() <= 2 * sort.field.stride)
        return std::nullopt;
    return Finding{.kind = FindingKind::Unsorted,
                   .witness = {copy->line},
                   .array = copy->stretch.array,
                   .index = copy->bytes / sort.field.stride,
                   .pass = copy->afterPass,
                   .message = fmt::format(
                       "This copies {} bytes of {}, which is only {} of its {} sorted keys. The size counts bytes: "
                       "multiply it by the size of a key.",
                       copy->bytes, capture.report.arrayNames[copy->stretch.array], copy->bytes / sort.field.stride,
                       sort.n())};
}

} // namespace

ProgramReport judgeSorts(const Capture& capture, const ArrayHistory& history, const std::vector<CapturedSort>& sorts) {
    ProgramReport report = capture.report;
    std::vector<Finding>& findings = report.findings;
    std::optional<Finding> verdict;
    u32 runLength = 0;
    for (const CapturedSort& sort : sorts) {
        if (!sort.result || !sort.isMeantToSort || verdict)
            continue;
        // Without the source, sorted stretches may be all that was meant.
        const auto mayMeanRuns = [&] { return !capture.device.empty() || meansRuns(capture); };
        if (sort.isPermutation && sort.isSorted) {
            verdict = shortDownload(capture, sort);
            continue;
        }
        SortJudge judge(capture, history, sort);
        if (report.hasErrors() && findings.front().pass <= sort.result->time / 2 &&
            findings.front().kind != FindingKind::Timeout) {
            findings.front().message += fmt::format(" At the end of this run, {}.", judge.summary());
            return report;
        }
        if (!sort.isPermutation) {
            verdict = judge.lostKey(findings);
        } else if (printsInOrder(report.output, sort, sort.resultKeys(history))) {
            continue;
        } else if (judge.runLength() > 0 && mayMeanRuns()) {
            runLength = runLength == 0 ? judge.runLength() : runLength;
        } else {
            verdict = judge.unsorted();
        }
    }
    if (runLength > 0)
        report.notices.push_back(withNumbers("The kernels sort stretches of {} keys, each by itself", {runLength}) +
                                 (capture.device.empty() ? ", as the source seems to mean." : "."));
    if (verdict)
        findings.insert(
            std::ranges::find_if(findings,
                                 [&](const Finding& other) { return !other.isError || other.pass >= verdict->pass; }),
            *verdict);
    return report;
}

} // namespace sortscope
