#include "core/recorded/program/child.h"

#include "core/recorded/program/job.h"

#include <QElapsedTimer>

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace sortscope {

std::filesystem::path helperFolder() {
    return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "lib/sortscope";
}

ChildProcess::~ChildProcess() {
    if (id_ > 0 && !readsTerminal_)
        kill(static_cast<pid_t>(-id_), SIGKILL);
    process_.kill();
    process_.waitForFinished();
}

void ChildProcess::start(const std::string& program, const std::vector<std::string>& arguments,
                         const std::string& folder, const std::optional<std::string>& input) {
    QStringList words;
    for (const std::string& argument : arguments)
        words.push_back(QString::fromStdString(argument));
    process_.setProcessChannelMode(QProcess::MergedChannels);
    process_.setWorkingDirectory(QString::fromStdString(folder));
    if (!input)
        process_.setInputChannelMode(QProcess::ForwardedInputChannel);
    // Only the terminal's own group of processes may read from it.
    readsTerminal_ = !input && isatty(STDIN_FILENO) != 0;
    if (!readsTerminal_)
        process_.setChildProcessModifier([] { setpgid(0, 0); });
    process_.start(QString::fromStdString(program), words);
    if (!process_.waitForStarted())
        throw SystemError(fmt::format("cannot start {}, which `sortscope run` needs: {}. See docs/building.md", program,
                                      process_.errorString().toStdString()));
    id_ = process_.processId();
    if (input) {
        process_.write(input->data(), std::ssize(*input));
        process_.closeWriteChannel();
    }
}

void ChildProcess::wait(double seconds, const Progress& progress,
                        const std::function<void(std::string_view)>& onOutput) {
    constexpr int pollMs = 10;
    constexpr int graceMs = 3000;
    QElapsedTimer clock;
    clock.start();
    for (bool isRunning = true; isRunning;) {
        isRunning = process_.state() != QProcess::NotRunning && !process_.waitForFinished(pollMs);
        const QByteArray text = process_.readAll().left(static_cast<qsizetype>(mostProgramOutput - output_.size()));
        output_.append(text.constData(), text.size());
        if (onOutput && !text.isEmpty())
            onOutput({text.constData(), static_cast<std::size_t>(text.size())});
        progress.report(0, 0);
        if (limit_ && clock.hasExpired(graceMs))
            process_.kill();
        if (limit_)
            continue;
        if (output_.size() == mostProgramOutput)
            limit_ = Limit::Output;
        else if (isRunning && residentBytes() > mostProgramMemory)
            limit_ = Limit::Memory;
        // While someone types, only the emulator's own limit on processor time counts.
        else if (isRunning && !readsTerminal_ && clock.hasExpired(static_cast<qint64>(1000 * seconds)))
            limit_ = Limit::Time;
        if (limit_) {
            process_.terminate();
            clock.restart();
        }
    }
}

std::optional<int> ChildProcess::exitStatus() const {
    return process_.exitStatus() == QProcess::NormalExit ? std::optional(process_.exitCode()) : std::nullopt;
}

u64 ChildProcess::residentBytes() const {
    u64 pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", id_)) >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

} // namespace sortscope
