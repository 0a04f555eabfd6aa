#include "core/base/input_files.h"

#include <algorithm>
#include <mutex>
#include <set>

namespace sortscope {
namespace {

std::mutex inputFilesMutex;
/// Paths, not inodes: a deleted input's inode may be given to an output.
std::set<std::filesystem::path> inputFiles;

} // namespace

void rememberInputFile(const std::filesystem::path& path) {
    std::error_code isNoFile;
    std::filesystem::path real = std::filesystem::canonical(path == "-" ? "/dev/stdin" : path, isNoFile);
    const std::scoped_lock lock(inputFilesMutex);
    if (!isNoFile)
        inputFiles.insert(std::move(real));
}

bool isInputFile(const std::filesystem::path& path) {
    std::error_code missing;
    const std::scoped_lock lock(inputFilesMutex);
    return std::filesystem::is_regular_file(path, missing) && std::ranges::any_of(inputFiles, [&](const auto& input) {
               return std::filesystem::equivalent(input, path, missing);
           });
}

} // namespace sortscope
