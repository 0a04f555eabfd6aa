#include "app/cli/run_options.h"
#include "core/files/output/trace.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// A network of the user's own may not sort.
bool leavesKeysUnsorted(BuiltInRun& run) {
    const Outline& outline = *run.outline();
    const std::vector<u64> codes = run.codes(outline.lastPass());
    const auto index = std::ranges::is_sorted_until(codes) - codes.begin();
    if (index == std::ssize(codes))
        return false;
    const std::vector<u32> order = run.result();
    tell(fmt::format("the network does not sort these keys: it leaves {} before {}, at indices {} and {}. "
                     "`sortscope trace` shows its passes",
                     outline.data().text(order[index - 1]), outline.data().text(order[index]), index - 1, index));
    return true;
}

ExitStatus sortCommand(const Arguments& arguments) {
    ExitStatus status = ExitStatus::Done;
    withRun(withoutTimes(asBuiltIn(readRunRequest(arguments))), 0, [&](Run& run) {
        if (run.outline()->spec.network && leavesKeysUnsorted(dynamic_cast<BuiltInRun&>(run))) {
            status = ExitStatus::Difference;
            return;
        }
        OutputFile out("-");
        writeResult(run, arguments.has("--origins"), out);
        out.commit();
    });
    return status;
}

const bool sortAdded = addCommand({.name = "sort",
                                   .help = "Print the sorted keys, one a line",
                                   .takesRun = true,
                                   .options = {{"--origins", "", "Print each key's index in the input instead"}},
                                   .run = sortCommand});

} // namespace
} // namespace sortscope
