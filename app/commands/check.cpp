#include "app/cli/run_options.h"
#include "core/check/report.h"
#include "core/check/thread_table.h"

namespace sortscope {
namespace {

ExitStatus runCheck(const Arguments& arguments) {
    if (!arguments.has("DUMP") && !arguments.has("--table"))
        throw InputError("give a DUMP to check, or --table FILE (see --help)");
    const bool json = arguments.text("--format") == "json";
    if (arguments.has("DUMP") && arguments.text("--table") == "-")
        throw InputError("the verdict goes to standard output, so --table needs a file");
    if (arguments.text("DUMP") == "-" && arguments.text("--input") == "-")
        throw InputError("the input and the dump cannot both come from standard input");

    RunRequest request = readRunRequest(arguments, arguments.has("DUMP") ? InputNeed::Optional : InputNeed::Required);
    const auto backend = openBackend(request.backend);
    const auto blockSize =
        static_cast<u32>(arguments.has("--block-size") ? arguments.number("--block-size", 1, 1024) : 0);
    const bool strict = arguments.has("--strict");
    std::optional<CheckedDump> checked;
    if (arguments.has("DUMP")) {
        const CheckOptions options{arguments.has("--origins"), readOptions(arguments).type, blockSize,
                                   request.memoryBudget, strict};
        checked = checkDump(Source::file(arguments.text("DUMP")), request.spec, backend, options,
                            terminalProgress("Checking"));
        request.spec = checked->result.outline->spec;
    }
    if (arguments.has("--table")) {
        Run run(request.spec, backend, 0);
        OutputFile table(arguments.text("--table"));
        writeThreadTable(run, blockSize, table, terminalProgress("Writing the table"));
        table.commit();
    }
    if (!checked)
        return ExitStatus::Done;
    writeFile("-", json ? checkJson(*checked, strict) : checkText(*checked, strict));
    return checked->result.passes(strict) ? ExitStatus::Done : ExitStatus::Difference;
}

const bool checkAdded = addCommand({
    .name = "check",
    .help = "Check the arrays that your own kernel printed, and name the first wrong pass, index and thread",
    .takesRun = true,
    .options = {{"DUMP", "DUMP",
                 "One row for each pass, or - for standard input. With no input given, the first row is the input"},
                {"--format", "", "JSON suits an autograder", {"text", "json"}, "text"},
                {"--strict", "", "Fail unless the dump has every pass, in the run's own convention"},
                {"--origins", "", "The rows are indices into the input, as an argsort has them"},
                {"--block-size", "N", "Your threads per block, so that blocks and threads are named as in your launch"},
                {"--table", "FILE", "Write what each thread does in each pass, as CSV"}},
    .run = runCheck,
});

} // namespace
} // namespace sortscope
