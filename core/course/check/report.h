#pragma once

#include "core/course/check/check_recording.h"

namespace sortscope {

/// "Wrong direction".
std::string_view faultTitle(FaultKind kind);

/// The verdict in words: a headline, then one statement a line.
std::vector<std::string> describeCheck(const CheckedDump& checked, bool strict = false);

/// The same for a terminal, with the wrong row under the expected one.
std::string checkText(const CheckedDump& checked, bool strict);

/// One object: see docs/check.md.
std::string checkJson(const CheckedDump& checked, bool strict);

/// These three give the program's findings too.
std::vector<std::string> describeCheck(const CheckedRecording& checked, bool strict = false);
std::string checkText(const CheckedRecording& checked, bool strict);
std::string checkJson(const CheckedRecording& checked, bool strict);

} // namespace sortscope
