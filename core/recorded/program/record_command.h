#pragma once

#include "core/base/progress.h"
#include "core/recorded/gpu/recording_of.h"

#include <QTemporaryDir>

namespace sortscope {

/// A command to run on this machine's GPU, with the recorder in each of its processes.
struct RecordJob {
    /// The program, and its arguments. No shell reads them.
    std::vector<std::string> command;
    /// Where it runs. Empty for the current folder.
    std::string folder;
    /// If not empty, just the launches whose kernels have this in their names are followed.
    std::string kernel;
    /// Gets both of its streams, on the thread that runs the job. Without it, the program has sortscope's own three.
    std::function<void(std::string_view)> onOutput;
    /// Is asked often for a signal to send to the program, or 0.
    std::function<int()> takeSignal;
};

/// Throws SystemError, with what is missing, if this machine or this build cannot record.
void requireRecorder();

/// A command that has run to its end, with the logs that it left.
class RecordedCommand {
public:
    /// Runs it with the user's rights, so call it only when the user has asked for that. Throws SystemError, InputError
    /// if it cannot be started, and Cancelled.
    explicit RecordedCommand(const RecordJob& job, const Progress& progress = {});

    const CommandEnd& end() const { return end_; }
    /// Throws NothingRecorded.
    std::shared_ptr<const ProgramRecording> recording() const;

private:
    QTemporaryDir logs_;
    CommandEnd end_;
};

} // namespace sortscope
