#pragma once

#include "core/trace/moment.h"

namespace sortscope {

/// Lines of an embedded source file, counted from 0.
struct SourceSpan {
    std::string file;
    Range lines;
};

/// The text of a kernel file, as it was compiled. `file` is a path from the project's root.
std::string sourceText(const std::string& file);

/// The body of the pass's kernel, or the algorithm's host loop for pass 0.
SourceSpan findKernel(const Outline& outline, u32 pass);

/// The statement that ran a step. It may stand in a file that several algorithms share.
SourceSpan findStep(const Outline& outline, const Step& step);

/// "bitonicLayer<<<1, 8>>>", with the shared bytes where there are any.
std::string launchLine(const PassInfo& pass);

} // namespace sortscope
