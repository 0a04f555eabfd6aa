#include "core/files/output/program_report.h"

#include "core/base/text.h"

#include <QString>

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

std::string placeOf(const ProgramReport& report, SourceLine line) {
    if (line.isKnown())
        return fmt::format("{}:{}", report.files[line.file].name, line.number);
    return report.files.empty() ? "recording" : report.files.front().name;
}

std::string quoteLine(const ProgramReport& report, SourceLine line) {
    if (!line.isKnown())
        return {};
    const QString text =
        QString::fromStdString(report.files[line.file].text).section('\n', line.number - 1, line.number - 1);
    return fmt::format("{:5} | {}\n", line.number, text.left(200).toStdString());
}

Json numberOrNull(u32 number) {
    return number == none ? Json() : Json(number);
}

Json fileOrNull(const ProgramReport& report, SourceLine line) {
    return line.isKnown() ? Json(report.files[line.file].name) : Json();
}

Json lineOrNull(SourceLine line) {
    return line.isKnown() ? Json(line.number) : Json();
}

} // namespace

std::string verdictText(const ProgramRecording& recording) {
    const ProgramReport& report = recording.report;
    const auto errors = static_cast<u64>(std::ranges::count_if(report.findings, &Finding::isError));
    std::string text = report.launches == 1 ? "1 launch" : withNumbers("{} launches", {report.launches});
    const std::string& device = recording.capture->device;
    text += device.empty() ? ", emulated on the CPU. " : fmt::format(", recorded on {}. ", device);
    if (recording.shownSort == none) {
        text += "No keys were found, so no result was checked. ";
    } else {
        const CapturedSort& sort = recording.sorts[recording.shownSort];
        if (recording.sorts.size() > 1)
            text += withNumbers("Sort {} of {}: ", {recording.shownSort + 1, recording.sorts.size()});
        text += fmt::format("{} {} {} in {}, {}. ", groupedDigits(sort.n()), keyTypeName(sort.field.type),
                            sort.n() == 1 ? "key" : "keys", report.arrayNames[sort.input.array],
                            !sort.result ? "whose result was not checked"
                            : sort.isNoted && !sort.isMeantToSort && sort.isPermutation && !sort.isSorted
                                ? "in another order, which as a whole neither ascends nor descends"
                            : !sort.isPermutation || !sort.isSorted ? "not sorted"
                            : sort.descending                       ? "sorted in descending order"
                                                                    : "sorted");
    }
    if (report.exitStatus.value_or(0) != 0)
        text += fmt::format("The program ended with status {}. ", *report.exitStatus);
    // A GPU shows no races, so a recording cannot be called free of errors.
    if (errors == 0 && !device.empty())
        return text.substr(0, text.size() - 1);
    return text + (errors == 0 ? "No errors." : withNumbers("{} error{s}.", {errors}));
}

std::string reportText(const ProgramRecording& recording) {
    const ProgramReport& report = recording.report;
    std::string text;
    for (const Finding& finding : report.findings) {
        text += fmt::format(
            "{}: {}: {} [{}{}]\n{}", placeOf(report, finding.witness.line), finding.isError ? "error" : "note",
            finding.message, finding.name(),
            finding.count > 1 && finding.kind < FindingKind::LostKey ? withNumbers(", {} times", {finding.count}) : "",
            quoteLine(report, finding.witness.line));
        if (const SourceLine other = finding.other.line; other.isKnown() && other != finding.witness.line)
            text +=
                fmt::format("{}: note: this is the other line\n{}", placeOf(report, other), quoteLine(report, other));
    }
    for (const std::string& notice : report.notices)
        text += notice + '\n';
    return text + verdictText(recording) + '\n';
}

std::string lineCostsText(const ProgramReport& report) {
    constexpr std::string_view row = "{:>13} {:>13} {:>13} {:>13} {:>13}  {}\n";
    std::string text =
        fmt::format(row, "loads", "stores", "sectors", "wavefronts", "conflicts", "line (the costs are modelled)");
    for (const LineCost& cost : report.lines)
        text += fmt::format(row, groupedDigits(cost.loads), groupedDigits(cost.stores), groupedDigits(cost.sectors),
                            groupedDigits(cost.wavefronts), groupedDigits(cost.conflicts), placeOf(report, cost.line));
    return text;
}

Json reportJson(const ProgramRecording& recording) {
    const ProgramReport& report = recording.report;
    Json findings = Json::array();
    for (const Finding& finding : report.findings)
        findings.push_back({{"kind", finding.name()},
                            {"severity", finding.isError ? "error" : "note"},
                            {"file", fileOrNull(report, finding.witness.line)},
                            {"line", lineOrNull(finding.witness.line)},
                            {"other_file", fileOrNull(report, finding.other.line)},
                            {"other_line", lineOrNull(finding.other.line)},
                            {"array", finding.array == none ? Json() : Json(report.arrayNames[finding.array])},
                            {"index", orNull(finding.index)},
                            {"launch", numberOrNull(finding.launch)},
                            {"block", numberOrNull(finding.witness.block)},
                            {"thread", numberOrNull(finding.witness.thread)},
                            {"other_block", numberOrNull(finding.other.block)},
                            {"other_thread", numberOrNull(finding.other.thread)},
                            {"count", finding.count},
                            {"message", finding.message}});
    Json lines = Json::array();
    for (const LineCost& cost : report.lines)
        lines.push_back({{"file", fileOrNull(report, cost.line)},
                         {"line", cost.line.number},
                         {"loads", cost.loads},
                         {"stores", cost.stores},
                         {"sectors", cost.sectors},
                         {"wavefronts", cost.wavefronts},
                         {"conflicts", cost.conflicts}});
    Json sorts = Json::array();
    for (const CapturedSort& sort : recording.sorts)
        sorts.push_back({{"array", report.arrayNames[sort.input.array]},
                         {"type", keyTypeName(sort.field.type)},
                         {"n", sort.n()},
                         {"result", sort.result ? Json(report.arrayNames[sort.result->array]) : Json()},
                         {"sorted", sort.result ? Json(sort.isPermutation && sort.isSorted) : Json()},
                         {"descending", sort.descending}});
    return {{"format", 1},
            {"ok", !report.hasErrors()},
            {"exit_status", orNull(report.exitStatus)},
            {"output", report.output},
            {"launches", report.launches},
            {"findings", findings},
            {"lines", lines},
            {"sorts", sorts},
            {"notices", report.notices}};
}

} // namespace sortscope
