#include "app/cli/run_options.h"
#include "core/output/trace.h"

namespace sortscope {
namespace {

ExitStatus sortCommand(const Arguments& arguments) {
    Run run = startRun(readRunRequest(arguments));
    OutputFile out("-");
    writeResult(run, arguments.has("--origins"), out);
    out.commit();
    return ExitStatus::Done;
}

const bool sortAdded = addCommand({.name = "sort",
                                   .help = "Print the sorted keys, one a line",
                                   .takesRun = true,
                                   .options = {{"--origins", "", "Print each key's index in the input instead"}},
                                   .run = sortCommand});

} // namespace
} // namespace sortscope
