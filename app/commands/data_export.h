#pragma once

#include "app/cli/run_options.h"
#include "core/files/output/numbered.h"

namespace sortscope {

/// --grain, --origins and --labels.
std::vector<Option> dataOptions();

/// Whether the extension is that of a trace or a lesson.
bool isDataExport(const std::string& path);

/// Writes --output, which is such a path. It follows --pass, --passes, --view and dataOptions().
ExitStatus exportData(const RunRequest& request, const Arguments& arguments);

/// Names the files, unless there is only the one that the user named.
void tellOfSeries(const Series& series);

} // namespace sortscope
