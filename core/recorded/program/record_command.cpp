#include "core/recorded/program/record_command.h"

#include "core/base/text.h"
#include "core/recorded/program/child.h"

#include <QDir>
#include <QFile>
#include <QLibrary>

#include <fmt/format.h>

#include <csignal>
#include <deque>

namespace sortscope {
namespace {

QString recorderPath() {
    return QString::fromStdString(helperFolder() / "librecorder.so");
}

/// As a title: with the program's name alone, and no argument that is long enough to be a secret or a script.
std::string commandText(const std::vector<std::string>& command) {
    constexpr int longest = 80;
    QString text = QString::fromStdString(std::filesystem::path(command.front()).filename());
    for (const std::string& argument : std::span(command).subspan(1))
        text += ' ' + QString::fromStdString(argument).simplified();
    return (text.size() > longest ? text.left(longest - 1) + u'…' : text).toStdString();
}

} // namespace

void requireRecorder() {
    if (!QLibrary("cuda", 1).load())
        throw SystemError("recording needs an NVIDIA GPU, and this machine has no driver for one. Record on a machine "
                          "that has one, and open the file here. `sortscope run` runs plain CUDA with no GPU");
    if (!QFile::exists(recorderPath()))
        throw SystemError("this sortscope cannot record, since it was built without CUPTI, which comes with the CUDA "
                          "Toolkit 12.4 or later. See docs/recording.md");
    // The driver would say nothing if it could not load it.
    QLibrary recorder(recorderPath());
    recorder.setLoadHints(QLibrary::ResolveAllSymbolsHint);
    if (recorder.load())
        return;
    const std::string reason = recorder.errorString().toStdString();
    throw SystemError(contains(reason, "libcupti")
                          ? "recording needs CUPTI, which comes with the CUDA Toolkit; put its folder in "
                            "LD_LIBRARY_PATH. " +
                                reason
                          : "recording needs an NVIDIA driver from version 550 on. " + reason);
}

RecordedCommand::RecordedCommand(const RecordJob& job, const Progress& progress)
    : end_{.command = commandText(job.command), .hasChosenKernel = !job.kernel.empty()} {
    constexpr int pollMs = 20;
    requireRecorder();
    if (!logs_.isValid())
        throw SystemError("cannot make a temporary folder: " + logs_.errorString().toStdString());
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("CUDA_INJECTION64_PATH", recorderPath());
    environment.insert(watched::folderVariable, QDir(logs_.path()).absolutePath());
    environment.insert(watched::kernelVariable, QString::fromStdString(job.kernel));
    QStringList arguments;
    for (const std::string& argument : std::span(job.command).subspan(1))
        arguments.push_back(QString::fromStdString(argument));

    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(QString::fromStdString(job.folder));
    process.setProcessChannelMode(job.onOutput ? QProcess::MergedChannels : QProcess::ForwardedChannels);
    if (job.onOutput)
        process.setStandardInputFile(QProcess::nullDevice());
    else
        process.setInputChannelMode(QProcess::ForwardedInputChannel);
    process.start(QString::fromStdString(job.command.front()), arguments);
    if (!process.waitForStarted())
        throw InputError(fmt::format("cannot start {}: {}", quoteToken(job.command.front()),
                                     process.errorString().section(": ", -1).toStdString()));
    try {
        for (bool isRunning = true; isRunning;) {
            isRunning = process.state() != QProcess::NotRunning && !process.waitForFinished(pollMs);
            if (job.onOutput)
                job.onOutput(process.readAll().toStdString());
            if (const int signal = isRunning && job.takeSignal ? job.takeSignal() : 0; signal != 0)
                kill(static_cast<pid_t>(process.processId()), signal);
            progress.report(0, 0);
        }
    } catch (const Cancelled&) {
        process.kill();
        process.waitForFinished();
        throw;
    }
    // On Unix, Qt gives the signal in place of the status.
    if (process.exitStatus() == QProcess::NormalExit)
        end_.exitStatus = process.exitCode();
    else
        end_.signal = process.exitCode();
}

std::shared_ptr<const ProgramRecording> RecordedCommand::recording() const {
    std::deque<QFile> files;
    std::vector<std::string_view> logs;
    for (const QFileInfo& entry : QDir(logs_.path()).entryInfoList(QDir::Files, QDir::Time | QDir::Reversed)) {
        QFile& file = files.emplace_back(entry.filePath());
        const qint64 bytes = entry.size();
        const uchar* const mapped = file.open(QIODevice::ReadOnly) && bytes > 0 ? file.map(0, bytes) : nullptr;
        if (mapped == nullptr)
            throw SystemError("the recorder could not write to the temporary folder. Set TMPDIR to one with room");
        logs.emplace_back(reinterpret_cast<const char*>(mapped), bytes);
    }
    return recordingOf(logs, end_);
}

} // namespace sortscope
