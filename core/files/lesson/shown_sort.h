#pragma once

#include "core/recorded/play/program_run.h"

namespace sortscope {

/// What a recording's run showed, in terms that do not depend on how keys are found. A lesson's notes hang on it.
struct ShownSort {
    /// The capture's pass that is the run's pass 1.
    u32 firstLaunch = 1;
    /// An index into Capture::arrays, or `none` for a run without keys.
    u32 array = none;
    KeyType type = KeyType::Int32;
    u32 offset = 0;

    static ShownSort of(const ProgramRecording& recording);
    bool operator==(const ShownSort&) const = default;
};

/// The recording with those keys in those launches, even where `choice` now leads to others. If they cannot be found
/// any more, it shows all launches without keys. Throws InputError.
std::shared_ptr<const ProgramRecording> showAgain(const std::shared_ptr<const Capture>& capture,
                                                  const KeyChoice& choice, const ShownSort& shown);

} // namespace sortscope
