#pragma once

#include "core/files/output/file.h"
#include "core/model/run.h"

namespace sortscope {

/// What each thread does in each pass, as CSV: a row for each comparator or swap, or, in a pass that merges or
/// scatters, for each element that it writes. The caller commits the file. Throws InputError, before it writes, for a
/// run that is too large. For `blockSize`, see inUsersGrid().
void writeThreadTable(Run& run, u32 blockSize, OutputFile& out, const Progress& progress = {});

} // namespace sortscope
