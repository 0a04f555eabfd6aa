#pragma once

#include "app/cli/command.h"

#include <optional>

namespace sortscope {

struct Invocation {
    const Command* command = nullptr;
    Arguments arguments;
};

/// Empty if it printed the help or the version. Throws InputError for bad usage.
std::optional<Invocation> parseCommandLine(int argc, char** argv);

} // namespace sortscope
