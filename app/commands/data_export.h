#pragma once

#include "app/cli/run_options.h"

namespace sortscope {

/// --grain, --origins and --labels.
std::vector<Option> dataOptions();

/// Whether the extension is that of a trace or a lesson.
bool isDataExport(const std::string& path);

/// Writes --output, which is such a path. It follows --pass, --passes, --view and dataOptions().
ExitStatus exportData(const RunRequest& request, const Arguments& arguments);

} // namespace sortscope
