#pragma once

#include "ui/code/marked_editor.h"
#include "ui/session/workspace.h"

namespace sortscope {

/// Some lines of one of a program's files, counted from 1.
struct FileLines {
    u32 file = none;
    Range lines;
    bool isKernel = false;

    bool operator==(const FileLines&) const = default;
};

bool isInKernel(const PassInfo::Origin& launch, SourceLine line);

/// At the cursor of a program's run on screen: a pass's kernel, a step's lines, or an event's line.
FileLines litLines(const Workspace& workspace);

/// From one of a finding's lines to the other, if they are in one file.
FileLines linesOf(const Finding& finding);

/// The marks for one of that run's files. `finding` may be `none`.
RunMarks marksFor(const Workspace& workspace, u32 file, u32 finding);

/// "Thread 1 writes tile[1]".
QString deedOf(const ProgramRecording& recording, const Finding& finding, const Witness& witness);

/// "Race in a block".
QString titleOf(const Finding& finding);

} // namespace sortscope
