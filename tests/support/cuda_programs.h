#pragma once

#include "core/model/run.h"

#include <QString>

namespace sortscope::test {

/// Builds and runs a file of tests/data/programs, once for each set of defines, and opens its recording.
std::unique_ptr<Run> runCuda(const QString& file, const std::vector<std::string>& defines = {});

} // namespace sortscope::test
