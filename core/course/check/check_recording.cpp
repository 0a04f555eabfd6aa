#include "core/course/check/check_recording.h"

#include "core/keys/bytes.h"
#include "core/recorded/play/program_run.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// In cells times passes. Of a longer run, only the first passes and the last are compared.
constexpr u64 mostComparedCells = u64{1} << 26;
/// Trying every algorithm is quick only up to here.
constexpr u32 mostKeysForOtherSorts = 1U << 12;

class RecordingChecker {
public:
    RecordingChecker(Run& run, std::shared_ptr<Backend> backend, CheckOptions options, const Progress& progress)
        : run_(run), outline_(*run.outline()), backend_(std::move(backend)), options_(options), progress_(progress) {
        options_.keepsRows = options_.indicesOnly = false;
        const u64 mostRows = greater(static_cast<u32>(mostComparedCells / outline_.length), 2);
        for (u32 pass = 0; pass <= outline_.lastPass(); ++pass) {
            progress_.report(pass, outline_.passes.size());
            if (rows_.size() + 1 < mostRows || pass == outline_.lastPass())
                addRow(pass);
        }
    }

    std::size_t rowCount() const { return rows_.size(); }

    CheckedDump check(const RunSpec& spec) const {
        const auto reference = std::make_shared<BuiltInRun>(spec, backend_, options_.memoryBudget, progress_);
        const bool withOrigins = findAlgorithm(spec.algorithm).stable && showsTies();
        CheckedDump checked =
            checkRows(dumpFor(reference->outline()->length, withOrigins), reference, options_, progress_);
        checked.isRecording = true;
        if (std::optional<Fault>& fault = checked.result.fault)
            nameOwnThread(*fault, checked.dump.rows[fault->row].line);
        return checked;
    }

private:
    struct PassRow {
        u32 pass = 0;
        std::vector<u32> cells;
    };

    std::vector<u32> withoutPadding(std::vector<u32> cells) const {
        std::erase_if(cells, [&](u32 cell) { return outline_.isPadding(cell); });
        while (cells.size() > outline_.n && cells.back() == none)
            cells.pop_back();
        return cells;
    }

    /// A student would print neither after a launch that only counts, nor a buffer that is still half empty.
    void addRow(u32 pass) {
        std::vector<u32> cells = run_.row(pass, {.maxElements = none, .columns = 1}, progress_).values;
        const std::vector<u32> keys = withoutPadding(cells);
        const PassShape shape = outline_.passes[pass].shape;
        const bool isIdle = shape != PassShape::Layer && !rows_.empty() && keys == withoutPadding(rows_.back().cells);
        if (keys.size() == outline_.n && std::ranges::count(keys, none) == 0 && !isIdle)
            rows_.push_back({pass, std::move(cells)});
    }

    /// Whether there are equal keys, and the rows tell them apart.
    bool showsTies() const {
        const auto hasTies = [](const auto& keys) {
            std::vector<u64> bits(keys.size());
            std::ranges::transform(keys, bits.begin(), [](auto key) { return bitsOf(key); });
            std::ranges::sort(bits);
            return std::ranges::adjacent_find(bits) != bits.end();
        };
        return outline_.can.tellTiesApart && std::ranges::all_of(outline_.oddElements, &OddElement::isPadding) &&
               std::visit(hasTies, outline_.data().keys);
    }

    /// The text has each element once, and all rows point into it.
    Dump dumpFor(u32 length, bool withOrigins) const {
        std::string text = "pad ";
        std::vector<u32> keyAt(outline_.length + outline_.oddElements.size());
        std::vector<u32> originAt(keyAt.size());
        const auto append = [&](const std::string& cell) {
            return static_cast<u32>(text.append(cell).append(" ").size() - cell.size() - 1);
        };
        for (u32 element = 0; element < keyAt.size(); ++element) {
            if (outline_.isPadding(element))
                continue;
            keyAt[element] = append(outline_.text(element));
            originAt[element] = withOrigins ? append(std::to_string(element)) : 0;
        }
        if (text.size() >= none)
            throw InputError("this recording has too many keys to check");
        Dump dump{
            .name = outline_.title, .lineNoun = "pass", .text = RawInput::memory(std::move(text), outline_.title)};
        for (const auto& [pass, cells] : rows_) {
            DumpRow& row = dump.rows.emplace_back(DumpRow{.line = pass});
            const bool isWhole = cells.size() == length && std::ranges::count(cells, none) == 0;
            for (const u32 element : isWhole ? cells : withoutPadding(cells)) {
                row.keys.push_back(keyAt[element]);
                if (withOrigins)
                    row.values.push_back(originAt[element]);
            }
        }
        return dump;
    }

    /// The check knows the built-in sort's thread for an index. The program's own may be another.
    void nameOwnThread(Fault& fault, u32 pass) const {
        fault.owner.reset();
        if (fault.index == none || pass == 0)
            return;
        const Frame frame = run_.frame(pass, {.range = {fault.index, fault.index + 1}}, Logging::InView, progress_);
        // The index counts the cells that were compared, which may be without the padding.
        const std::vector<u32>& cells = frame.after().values;
        if (cells.empty() || cells[0] == none || outline_.isPadding(cells[0]) ||
            outline_.text(cells[0]) != fault.actual)
            return;
        const auto last = std::find_if(frame.events.rbegin(), frame.events.rend(), [&](const Event& event) {
            const bool isPair = event.kind == EventKind::Swap || event.kind == EventKind::Comparator;
            return event.buffer == frame.target &&
                   ((event.index == fault.index && (isPair || event.kind == EventKind::Store)) ||
                    (event.other == fault.index && isPair));
        });
        if (last == frame.events.rend())
            return;
        fault.owner = {last->block, last->thread};
        if (const SourceLine line = outline_.program->sites[last->site]; line.isKnown())
            fault.explanation.insert(
                0, fmt::format("Its line is {}:{}. ", outline_.program->files[line.file].name, line.number));
    }

    Run& run_;
    const Outline& outline_;
    std::shared_ptr<Backend> backend_;
    CheckOptions options_;
    const Progress& progress_;
    std::vector<PassRow> rows_;
};

/// Empty if that sort cannot take the keys, or the rows.
std::optional<CheckedDump> tryGuess(const RecordingChecker& checker, const RunSpec& spec) {
    try {
        return checker.check(spec);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void checkByGuess(const RecordingChecker& checker, const RunSpec& guess, CheckedRecording& checked) {
    const CapturedSort& sort = checked.program->sorts[checked.program->shownSort];
    const bool isSorted = sort.result && sort.isSorted && sort.isPermutation;
    if (isSorted && sort.descending != guess.descending) {
        checked.rows = checker.check(guess);
        return;
    }
    if (checker.rowCount() <= 2) {
        checked.reason = "There are no rows between the input and the result, so none was compared with a sort.";
        return;
    }
    checked.rows = tryGuess(checker, guess);
    if (const auto& rows = checked.rows) {
        // A fault counts only where the rows before it show that the guess is right.
        const std::optional<Fault>& fault = rows->result.fault;
        if (fault ? !isSorted && fault->row > 1 && fault->pass != none : rows->result.passes(false) || !isSorted)
            return;
    }
    for (const AlgorithmInfo& other : algorithms()) {
        if (other.takesNetwork || other.name == guess.algorithm || guess.data->size() > mostKeysForOtherSorts)
            continue;
        checked.rows = tryGuess(checker, {.data = guess.data, .algorithm = other.name, .descending = guess.descending});
        if (checked.rows && checked.rows->result.passes(false) &&
            checked.rows->result.outcome != CheckOutcome::InvariantsHold)
            return;
    }
    checked.rows.reset();
    checked.reason = "The rows follow no sort that sortscope knows, which is no fault in itself. To see where they "
                     "leave one, name its algorithm.";
}

} // namespace

bool CheckedRecording::passes(bool strict) const {
    return !program->report.hasErrors() && (rows ? rows->result.passes(strict) : !strict);
}

CheckedRecording checkRecording(const RunOpener& recording, const RunSpec& spec, bool isGuess,
                                const std::shared_ptr<Backend>& backend, const CheckOptions& options,
                                const Progress& progress) {
    CheckedRecording checked{recording.program};
    const std::unique_ptr<Run> run = recording.open(backend, options.memoryBudget, progress);
    const Outline& outline = *run->outline();
    if (outline.n == 0)
        checked.reason = "Without keys there are no rows to compare.";
    else if (const RecordingChecker checker(*run, backend, options, progress); checker.rowCount() == 0)
        checked.reason = "No pass has the whole array, so there are no rows to compare.";
    else if (isGuess)
        checkByGuess(checker, spec, checked);
    else
        checked.rows = checker.check(spec);

    if (checked.rows && checked.rows->result.fault)
        checked.faultyPass = checked.rows->dump.rows[checked.rows->result.fault->row].line;
    else if (outline.program->hasErrors() && outline.program->findings.front().pass != none)
        checked.faultyPass = outline.program->findings.front().pass;
    return checked;
}

} // namespace sortscope
