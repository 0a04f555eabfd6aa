#pragma once

#include "core/base/progress.h"

#include <QProcess>

#include <filesystem>

namespace sortscope {

/// Where the emulator, its stand-ins for CUDA's headers and the recorder are: lib/sortscope, beside the program's
/// folder.
std::filesystem::path helperFolder();

/// A process that is watched as it runs, and that ends with this object, as does all that it has started.
class ChildProcess {
public:
    enum class Limit : u8 { Time, Memory, Output };

    ChildProcess() = default;
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// Without `input` it reads sortscope's own. Throws SystemError.
    void start(const std::string& program, const std::vector<std::string>& arguments, const std::string& folder = {},
               const std::optional<std::string>& input = "");

    /// Waits for its end. Past a limit it is asked to stop, and then made to. Throws Cancelled.
    void wait(double seconds, const Progress& progress, const std::function<void(std::string_view)>& onOutput = {});

    /// Of both streams.
    const std::string& output() const { return output_; }
    /// Empty if a signal ended it.
    std::optional<int> exitStatus() const;
    std::optional<Limit> limitReached() const { return limit_; }

private:
    u64 residentBytes() const;

    QProcess process_;
    qint64 id_ = 0;
    bool readsTerminal_ = false;
    std::string output_;
    std::optional<Limit> limit_;
};

} // namespace sortscope
