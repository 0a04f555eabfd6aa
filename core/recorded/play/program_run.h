#pragma once

#include "core/model/run.h"
#include "core/recorded/keys/find_sorts.h"

namespace sortscope {

/// A capture with its keys found and its results judged. Immutable.
struct ProgramRecording {
    /// Throws InputError for a choice that the capture does not allow.
    ProgramRecording(std::shared_ptr<const Capture> capture, KeyChoice choice = {});

    /// The capture's passes that a run of one sort has. With `none`, all of them.
    Range passesOf(u32 sort) const;

    /// These two are all that a lesson needs.
    std::shared_ptr<const Capture> capture;
    KeyChoice choice;

    ArrayHistory history;
    std::vector<CapturedSort> sorts;
    /// An index into `sorts`: the chosen one, or else that with the first error, or else the first. `none` without any.
    u32 shownSort = none;
    /// With all findings, and the user's names for arrays. Its passes are the capture's.
    ProgramReport report;
};

/// Plays a recording: pass k is the kth launch of the sort that is shown. It runs no code and needs no backend. For a
/// large program this call takes a while, and opening a run from its result does not.
RunOpener programRun(std::shared_ptr<const ProgramRecording> recording);

} // namespace sortscope
