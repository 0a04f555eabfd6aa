#pragma once

#include "core/recorded/play/program_run.h"
#include "core/recorded/program/run_program.h"

namespace sortscope::test {

/// Runs source that is in no file, as program.cu.
inline std::shared_ptr<const ProgramRecording> runSource(const std::string& text, ProgramJob job = {},
                                                         const KeyChoice& choice = {}) {
    job.paths.insert(job.paths.begin(), "program.cu");
    job.texts["program.cu"] = text;
    return std::make_shared<const ProgramRecording>(runProgram(job), choice);
}

/// All its findings, for the message of a test that fails.
inline std::string describeFindings(const ProgramReport& report) {
    std::string text;
    for (const Finding& finding : report.findings)
        text += std::string(finding.name()) + " on line " + std::to_string(finding.witness.line.number) + ": " +
                finding.message + '\n';
    return text;
}

} // namespace sortscope::test
