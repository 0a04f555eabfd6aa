#pragma once

#include "core/base/error.h"
#include "core/recorded/access.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sortscope {

inline constexpr double defaultProgramSeconds = 30;
inline constexpr u64 mostProgramMemory = u64{4} << 30;
inline constexpr u64 mostProgramOutput = u64{32} << 20;
inline constexpr u64 mostSourceBytes = u64{8} << 20;

/// A user's program, and how to build and run it.
struct ProgramJob {
    /// .cu files, and any .c or .cpp files that go with them.
    std::vector<std::string> paths;
    /// By path: text to take in place of a file, which then need not exist.
    std::map<std::string, std::string> texts;
    std::vector<std::string> includeFolders;
    /// NAME or NAME=VALUE.
    std::vector<std::string> defines;
    std::string standard = "c++17";

    std::vector<std::string> arguments;
    /// Where it runs. Empty for the current folder.
    std::string folder;
    /// Its standard input. Without one, it reads that of sortscope.
    std::optional<std::string> input = "";
    double seconds = defaultProgramSeconds;
    Interleaving order = Interleaving::Forward;
    /// Gets the output as it comes, on the thread that runs the job.
    std::function<void(std::string_view)> onOutput;
};

/// One error of the compiler's, on the user's own line.
struct Diagnostic {
    /// Empty, with line 0, where no line is to blame.
    std::string file;
    /// From 1. The column counts bytes, and is 0 where it is not known.
    u32 line = 0;
    u32 column = 0;
    std::string message;
    /// That line of the source.
    std::string sourceText;

    bool operator==(const Diagnostic&) const = default;
};

/// The source does not build. what() has all the errors, as a compiler prints them.
struct BuildError : InputError {
    explicit BuildError(std::vector<Diagnostic> errors);

    std::vector<Diagnostic> diagnostics;
};

} // namespace sortscope
