#pragma once

#include "core/model/program_report.h"
#include "core/recorded/program/job.h"

#include <filesystem>
#include <set>

namespace sortscope {

/// One of the files that the user named, as the compiler is to read it.
struct SourceUnit {
    enum class Language : u8 { Cuda, Cpp, C };

    Language language = Language::Cuda;
    std::filesystem::path copy;
    /// The standard library's headers that it or its own headers include.
    std::set<std::string> libraryHeaders;
    /// It counts on what only Visual Studio allows: a goto past a declaration, or headers that bring others along.
    bool isFromVisualStudio = false;
};

struct ProgramSources {
    std::vector<SourceFile> files;
    std::vector<SourceUnit> units;
    /// Thrust, CUB or libcu++. Such a line is left out, since many programs use none of it.
    bool includesGpuLibrary = false;
};

/// Whether its name says that a file is source code, for `run`.
bool isProgramFile(const std::string& path);

/// Whether files that are opened together are a program. One C file alone may be a list of keys, unless it has a
/// kernel.
bool areProgram(const std::vector<std::string>& paths);

/// A file's text as the compiler and the window take it: without a byte order mark, and with \n between its lines.
std::string sourceText(std::string_view bytes);

/// Reads the job's files and their own headers, and writes rewritten copies into `folder`. Throws InputError.
ProgramSources gatherSources(const ProgramJob& job, const std::filesystem::path& folder);

} // namespace sortscope
