#pragma once

#include "core/course/check/check.h"

namespace sortscope {

struct CheckedRecording {
    std::shared_ptr<const ProgramRecording> program;
    /// Empty where they were compared with no sort. `reason` then says why, in sentences.
    std::optional<CheckedDump> rows;
    std::string reason;
    /// The pass of its run that shows the first fault, or 0.
    u32 faultyPass = 0;

    /// It has no finding that is an error, and no wrong row.
    bool passes(bool strict) const;
};

/// Checks the rows of a run of a user's program, as those of a dump, against `spec`, which has its keys. If `spec` is a
/// guess, other sorts are tried too, and a program is not blamed for going another way. Throws InputError.
CheckedRecording checkRecording(const RunOpener& recording, const RunSpec& spec, bool isGuess,
                                const std::shared_ptr<Backend>& backend, const CheckOptions& options = {},
                                const Progress& progress = {});

} // namespace sortscope
