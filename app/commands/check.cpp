#include "app/cli/show_window.h"
#include "core/course/check/report.h"
#include "core/course/check/thread_table.h"
#include "core/sorts/cpu/cpu_backend.h"
#include "ui/course/check_dialog.h"

namespace sortscope {
namespace {

ExitStatus checkLesson(const Arguments& arguments, const RunRequest& request, const CheckOptions& options) {
    const RunOpener& recording = *request.recording;
    const bool isGuess =
        !options.strict && !arguments.has("--algorithm") && !arguments.has("--set") && !arguments.has("--network");
    const CheckedRecording checked =
        checkRecording(recording, request.spec, isGuess, openCpuBackend(), options, terminalProgress("Checking"));
    writeFile("-", arguments.text("--format") == "json" ? checkJson(checked, options.strict)
                                                        : checkText(checked, options.strict));
    const ExitStatus status = checked.passes(options.strict) ? ExitStatus::Done : ExitStatus::Difference;
    if (options.keepsRows) {
        showWindow({.lesson = request.lesson.value_or(Lesson{.runs = {LessonRun::of(recording)}})}, request, status,
                   [&](MainWindow& window) { showCheck(checked, window.workspace()); });
    }
    return status;
}

ExitStatus runCheck(const Arguments& arguments) {
    constexpr auto nothingToCheck =
        "give a DUMP to check, a --lesson that holds your program, or --table FILE (see --help)";
    const bool checksLesson = !arguments.has("DUMP") && !arguments.has("--table");
    if (checksLesson && !arguments.has("--lesson") && !arguments.has("--input"))
        throw InputError(nothingToCheck);
    const bool json = arguments.text("--format") == "json";
    if (arguments.has("DUMP") && arguments.text("--table") == "-")
        throw InputError("the verdict goes to standard output, so --table needs a file");
    if (arguments.text("DUMP") == "-" && arguments.text("--input") == "-")
        throw InputError("the input and the dump cannot both come from standard input");

    RunRequest request = readRunRequest(arguments, arguments.has("DUMP") ? InputNeed::Optional : InputNeed::Required);
    const auto blockSize =
        static_cast<u32>(arguments.has("--block-size") ? arguments.number("--block-size", 1, 1024) : 0);
    const CheckOptions options{arguments.has("--origins"), readOptions(arguments).type, blockSize,
                               request.jobBudget(),        arguments.has("--strict"),   arguments.has("--show")};
    if (checksLesson && !request.recording)
        throw InputError(nothingToCheck);
    if (checksLesson)
        return checkLesson(arguments, request, options);
    request = withoutTimes(asBuiltIn(std::move(request)));
    std::optional<RawInput> dump =
        arguments.has("DUMP") ? std::optional(RawInput::file(arguments.text("DUMP"))) : std::nullopt;
    std::optional<CheckedDump> checked;
    onBackend(request.backend, [&](const std::shared_ptr<Backend>& backend) {
        if (dump)
            checked = checkDump(*dump, request.spec, backend, options, terminalProgress("Checking"));
        if (arguments.has("--table")) {
            BuiltInRun run(checked ? checked->result.outline->spec : request.spec, backend, 0);
            OutputFile table(arguments.text("--table"));
            writeThreadTable(run, blockSize, table, terminalProgress("Writing the table"));
            table.commit();
        }
    });
    dump.reset();
    if (!checked)
        return ExitStatus::Done;
    writeFile("-", json ? checkJson(*checked, options.strict) : checkText(*checked, options.strict));
    const ExitStatus status = checked->result.passes(options.strict) ? ExitStatus::Done : ExitStatus::Difference;
    if (options.keepsRows)
        showWindow({.spec = checked->result.outline->spec}, request, status, [&](MainWindow& window) {
            showCheck(checked->result, window.workspace(), std::bind_front(&MainWindow::load, &window));
        });
    return status;
}

const bool checkAdded = addCommand({
    .name = "check",
    .help = "Check the arrays that your own kernel printed, or a --lesson from `run -o`, and name the first wrong "
            "pass, index and thread",
    .takesRun = true,
    .options = {{"DUMP", "DUMP",
                 "One row for each pass, or - for standard input. With no input given, the first row is the input"},
                {"--format", "", "JSON suits an autograder", {"text", "json"}, "text"},
                {"--strict", "", "Fail unless the dump has every pass, in the run's own convention"},
                {"--origins", "", "The rows are indices into the input, as an argsort has them"},
                {"--block-size", "N", "Your threads per block, so that blocks and threads are named as in your launch"},
                {"--show", "", "Also open the dump in the window, beside the reference"},
                {"--table", "FILE", "Write what each thread does in each pass, as CSV"}},
    .run = runCheck,
    .displayOption = "--show",
});

} // namespace
} // namespace sortscope
