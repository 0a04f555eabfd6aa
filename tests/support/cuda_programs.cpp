#include "tests/support/cuda_programs.h"

#include "core/recorded/play/program_run.h"
#include "core/recorded/program/run_program.h"
#include "tests/support/harness.h"

#include <map>

namespace sortscope::test {

std::unique_ptr<Run> runCuda(const QString& file, const std::vector<std::string>& defines) {
    static std::map<std::pair<QString, std::vector<std::string>>, RunOpener> known;
    RunOpener& opener = known[{file, defines}];
    if (!opener.open)
        opener = programRun(std::make_shared<ProgramRecording>(
            runProgram({.paths = {dataPath("programs/" + file).toStdString()}, .defines = defines})));
    return opener.open(nullptr, 0, {});
}

} // namespace sortscope::test
