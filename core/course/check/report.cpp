#include "core/course/check/report.h"

#include "core/base/text.h"
#include "core/files/output/json.h"
#include "core/files/output/program_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace sortscope {
namespace {

struct FaultName {
    std::string_view id;
    std::string_view title;
};

/// In the order of FaultKind.
constexpr std::array<FaultName, 6> faultNames = {{
    {"wrong-input", "Another input"},
    {"wrong-direction", "Wrong direction"},
    {"lost-key", "Lost or duplicated key"},
    {"parted-value", "Value separated from its key"},
    {"lost-stability", "Lost stability"},
    {"misplaced", "Misplaced key"},
}};

/// In the order of CheckOutcome.
constexpr std::array<std::string_view, 5> outcomeNames = {"match", "other-convention", "invariants-hold", "unfinished",
                                                          "fault"};

void describeFault(const CheckedDump& checked, const Fault& fault, std::vector<std::string>& lines) {
    const std::string row =
        fmt::format("{} {} of {}", checked.dump.lineNoun, checked.dump.rows[fault.row].line, checked.dump.name);
    // A recording's passes have numbers of their own.
    const std::string place =
        checked.isRecording  ? row
        : fault.pass != none ? fmt::format("pass {} of {} ({})", fault.pass, checked.result.lastPass, fault.passLabel)
        : fault.latestPass != none ? fmt::format("one of the passes {} to {}", fault.earliestPass, fault.latestPass)
                                   : row;
    lines.push_back(fmt::format("{} in {}{}.", faultTitle(fault.kind), place,
                                fault.index == none ? "" : fmt::format(", at index {}", fault.index)));
    if (fault.origin != none)
        lines.push_back(fmt::format(
            "{} {}, but {} has {}.{}", fault.againstSorted ? "The sorted array has" : "Expected",
            withValue(fault.expected, fault.expectedValue), row, withValue(fault.actual, fault.actualValue),
            fault.wrongCells == none ? "" : withNumbers(" That row is wrong in {} cell{s}.", {fault.wrongCells})));
    else if (place != row)
        lines.push_back(fmt::format("The first wrong row is {}.", row));
    if (const auto& owner = fault.owner; owner && owner->comparator) {
        const auto [first, last] = *owner->comparator;
        lines.push_back(
            fmt::format("Block {}, thread {} owns it: it compares indices {} and {}, {}.", owner->block, owner->thread,
                        lesser(first, last), greater(first, last),
                        (first < last) != checked.result.outline->spec.descending ? "ascending" : "descending"));
    } else if (owner) {
        lines.push_back(fmt::format("Block {}, thread {} owns it.", owner->block, owner->thread));
    }
    lines.push_back(fault.explanation);
    if (checked.isRecording)
        return;
    if (fault.latestPass == none)
        lines.emplace_back("The check cannot locate the cause, because the rows do not show which pass this is. Print "
                           "the array after every launch.");
    else if (fault.pass == none)
        lines.emplace_back("The check cannot locate the cause more closely, because the dump leaves out passes.");
    else if (fault.origin == none && fault.pass > 0)
        lines.emplace_back("The check cannot locate the cause more closely, because the rows do not show which "
                           "convention the program follows.");
    else if (fault.earliestPass < fault.pass)
        lines.push_back(fmt::format("The cause may lie in any pass from {} to {}: the others move no keys.",
                                    fault.earliestPass, fault.pass));
}

std::string checkHeadline(const CheckResult& result) {
    switch (result.outcome) {
    case CheckOutcome::OtherConvention:
        return fmt::format("Correct, by another convention: {}.", result.conventionDescription);
    case CheckOutcome::InvariantsHold:
        return "Correct as far as the rows show: the pivots or the order inside a bucket differ, and all invariants "
               "hold.";
    case CheckOutcome::Unfinished: return "Unfinished: no row is wrong, but the last is not sorted.";
    default: return fmt::format("Correct: every row is what {} gives.", algorithmOf(*result.outline).name);
    }
}

Json faultJson(const Dump& dump, const Fault& fault) {
    const auto ifGiven = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    const auto ifKnown = [](u32 number) { return number == none ? Json() : Json(number); };
    const auto comparator = fault.owner ? fault.owner->comparator : std::nullopt;
    return {{"kind", faultNames[static_cast<std::size_t>(fault.kind)].id},
            {"pass", ifKnown(fault.pass)},
            {"earliest_pass", ifKnown(fault.earliestPass)},
            {"latest_pass", ifKnown(fault.latestPass)},
            {"label", ifGiven(fault.passLabel)},
            {"line", dump.rows[fault.row].line},
            {"index", ifKnown(fault.index)},
            {"wrong_cells", ifKnown(fault.wrongCells)},
            {"expected", ifGiven(fault.expected)},
            {"actual", ifGiven(fault.actual)},
            {"expected_value", ifGiven(fault.expectedValue)},
            {"actual_value", ifGiven(fault.actualValue)},
            {"block", fault.owner ? Json(fault.owner->block) : Json()},
            {"thread", fault.owner ? Json(fault.owner->thread) : Json()},
            {"comparator", comparator ? Json::array({comparator->first, comparator->last}) : Json()},
            {"explanation", fault.explanation}};
}

Json checkObject(const CheckedDump& checked, bool strict) {
    const CheckResult& result = checked.result;
    return {{"format", 1},
            {"ok", result.passes(strict)},
            {"outcome", outcomeNames[static_cast<std::size_t>(result.outcome)]},
            {"message", describeCheck(checked, strict).front()},
            {"algorithm", algorithmOf(*result.outline).name},
            {"settings", settingsAsJson(result.outline->spec.algorithm, result.outline->settings)},
            {"n", result.outline->n},
            {"input_from_dump", checked.inputFromDump},
            {"convention", result.convention.empty() ? Json() : Json(result.convention)},
            {"rows", checked.dump.rows.size()},
            {"last_pass", result.lastPass},
            {"right_passes", result.rightPasses},
            {"passes_left_out", result.passesLeftOut},
            {"values_checked", result.valuesChecked},
            {"skipped_lines", checked.dump.skippedLines},
            {"fault", result.fault ? faultJson(checked.dump, *result.fault) : Json()}};
}

std::vector<std::string> describeRows(const CheckedRecording& checked, bool strict) {
    if (!checked.rows)
        return {checked.reason};
    std::vector<std::string> lines = describeCheck(*checked.rows, strict);
    // Right rows do not make a program with a race correct.
    if (checked.program->report.hasErrors() && checked.rows->result.passes(false))
        lines.front() = "In this order of the threads, no row is wrong.";
    return lines;
}

} // namespace

std::string_view faultTitle(FaultKind kind) {
    return faultNames[static_cast<std::size_t>(kind)].title;
}

std::vector<std::string> describeCheck(const CheckedDump& checked, bool strict) {
    const CheckResult& result = checked.result;
    const std::string noun = checked.isRecording ? "program" : "dump";
    std::vector<std::string> lines;
    if (result.fault)
        describeFault(checked, *result.fault, lines);
    else
        lines.push_back(checkHeadline(result));
    if (!result.convention.empty() && result.outcome != CheckOutcome::OtherConvention)
        lines.push_back(fmt::format("The {} follows another valid convention, and was checked against that: {}.", noun,
                                    result.conventionDescription));
    if (!result.fault) {
        std::string line = withNumbers("Checked {} row{s} of {} key{s}", {checked.dump.rows.size(), result.outline->n});
        if (checked.isRecording)
            line += result.valuesChecked ? ", and the order of equal keys." : ".";
        else
            line += result.valuesChecked ? " with their values." : ". With no values, stability was not checked.";
        if (result.passesLeftOut > 0)
            line += fmt::format(" The {} leaves out {} of the passes.", noun, groupedDigits(result.passesLeftOut));
        lines.push_back(std::move(line));
    }
    if (checked.isRecording && (result.fault || result.outcome != CheckOutcome::Match))
        lines.push_back(fmt::format("The rows were compared with {}.", algorithmOf(*result.outline).name));
    if (result.passes(false) && !result.passes(strict))
        lines.emplace_back("It fails the strict check, which asks for every pass, in the run's own convention.");
    if (checked.inputFromDump)
        lines.emplace_back("The first row was taken as the input.");
    if (const auto& skipped = checked.dump.skippedLines; !skipped.empty())
        lines.push_back(withNumbers("Skipped {} line{s} with numbers but no row of keys, from line {}.",
                                    {skipped.size(), skipped[0]}));
    return lines;
}

std::string checkText(const CheckedDump& checked, bool strict) {
    const std::string text = fmt::format("{}\n", fmt::join(describeCheck(checked, strict), "\n"));
    return checked.result.fault ? text + '\n' + checked.result.excerpt : text;
}

std::string checkJson(const CheckedDump& checked, bool strict) {
    return jsonText(checkObject(checked, strict), 2) + '\n';
}

std::vector<std::string> describeCheck(const CheckedRecording& checked, bool strict) {
    const ProgramReport& report = checked.program->report;
    std::vector<std::string> lines = describeRows(checked, strict);
    if (report.hasErrors() && !(checked.rows && checked.rows->result.fault))
        lines.insert(lines.begin(), "The program has errors.");
    else if (!checked.rows)
        lines.insert(lines.begin(), "No errors were found.");
    for (const Finding& finding : report.findings) {
        if (finding.isError)
            lines.push_back(
                (finding.witness.line.isKnown() ? fmt::format("Line {}: ", finding.witness.line.number) : "") +
                finding.message);
    }
    lines.push_back(verdictText(*checked.program));
    return lines;
}

std::string checkText(const CheckedRecording& checked, bool strict) {
    const bool hasFault = checked.rows && checked.rows->result.fault;
    return fmt::format("{}\n{}\n{}", reportText(*checked.program), fmt::join(describeRows(checked, strict), "\n"),
                       hasFault ? '\n' + checked.rows->result.excerpt : "");
}

std::string checkJson(const CheckedRecording& checked, bool strict) {
    Json json = checked.rows ? checkObject(*checked.rows, strict)
                             : Json{{"format", 1},   {"ok", false},          {"outcome", "not-compared"},
                                    {"message", ""}, {"algorithm", nullptr}, {"fault", nullptr}};
    const Json report = reportJson(*checked.program);
    json.update({{"ok", checked.passes(strict)}, {"message", describeCheck(checked, strict).front()}});
    for (const char* name : {"findings", "sorts", "notices"})
        json[name] = report[name];
    return jsonText(json, 2) + '\n';
}

} // namespace sortscope
