#include "core/files/output/file.h"

#include "core/base/error.h"
#include "core/files/input/raw_input.h"

#include <QFile>
#include <QSaveFile>

#include <fmt/format.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <set>
#include <sys/resource.h>
#include <unistd.h>

namespace sortscope {
namespace {

namespace fs = std::filesystem;

std::atomic<int> openOutputs = 0;

struct CountedOutput {
    CountedOutput() { ++openOutputs; }
    CountedOutput(const CountedOutput&) = delete;
    ~CountedOutput() { --openOutputs; }
};

/// A disk that fills up takes part of a write, which Qt counts as no error. Writing the rest brings the error out.
template <class File>
class WholeWrites : CountedOutput, public File {
public:
    using File::File;

protected:
    qint64 writeData(const char* data, qint64 size) override {
        for (qint64 done = 0; done < size;) {
            const qint64 written = File::writeData(data + done, size - done);
            if (written <= 0)
                return -1;
            done += written;
        }
        return size;
    }
};

void refuseInput(const std::string& path) {
    if (isInputFile(path))
        throw InputError(path + " is also the input, which would be lost; choose another name");
}

/// A file has no name until it is committed, so that a kill leaves nothing behind. So all of a set are open at once.
void allowManyOpenFiles() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

/// Old files under hidden names, which come back unless the new ones have all arrived.
class SetAside {
public:
    ~SetAside() {
        std::error_code ignored;
        for (const auto& [original, hidden] : moved_)
            isFinal_ ? void(fs::remove(hidden, ignored)) : fs::rename(hidden, original, ignored);
    }

    void take(const fs::path& path) {
        const fs::path hidden = path.parent_path() / fmt::format(".sortscope-{}-{}", gettid(), moved_.size());
        std::error_code error;
        fs::rename(path, hidden, error);
        if (!error)
            moved_.emplace_back(path, hidden);
        else if (error != std::errc::no_such_file_or_directory)
            throw SystemError(fmt::format("cannot replace {}: {}", path.string(), error.message()));
    }

    void makeFinal() { isFinal_ = true; }

private:
    std::vector<std::pair<fs::path, fs::path>> moved_;
    bool isFinal_ = false;
};

} // namespace

OutputFile::OutputFile(const std::string& path, Replacing replacing) : name_(path) {
    if (path == "-") {
        name_ = "standard output";
        auto stream = std::make_unique<WholeWrites<QFile>>();
        const bool opened = stream->open(fileno(stdout), QIODevice::WriteOnly);
        file_ = std::move(stream);
        if (!opened)
            fail();
        return;
    }
    if (replacing == Replacing::NoInput)
        refuseInput(path);
    // Absolute, since Qt takes a name that starts with a colon for an embedded file.
    std::error_code missing;
    const fs::path absolute = fs::absolute(path, missing);
    // A device or a pipe must be written to, not replaced by a file.
    if (fs::exists(absolute, missing) && !fs::is_regular_file(absolute, missing)) {
        file_ = std::make_unique<WholeWrites<QFile>>(QString::fromStdString(absolute));
    } else {
        target_ = fs::weakly_canonical(absolute, missing);
        file_ = std::make_unique<WholeWrites<QSaveFile>>(QString::fromStdString(absolute));
    }
    if (!file_->open(QIODevice::WriteOnly))
        fail();
}

OutputFile::~OutputFile() = default;

bool OutputFile::isAnyOpen() {
    return openOutputs > 0;
}

void OutputFile::write(std::string_view bytes) {
    const auto size = static_cast<qint64>(bytes.size());
    if (size > 0 && file_->write(bytes.data(), size) != size)
        fail();
}

QIODevice& OutputFile::device() {
    return *file_;
}

void OutputFile::settle() {
    // QSaveFile::commit notices neither that its last flush failed, nor its sync.
    if (file_->error() != QFileDevice::NoError || !file_->flush())
        fail();
    if (!target_.empty() && fdatasync(file_->handle()) != 0 && errno != EINVAL)
        throw SystemError(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
}

void OutputFile::commit() {
    settle();
    if (auto* saved = qobject_cast<QSaveFile*>(file_.get()); saved && !saved->commit())
        fail();
}

void OutputFile::fail() const {
    // A buffer that went out in part shows its cause at the second try.
    if (file_->isOpen())
        file_->flush();
    throw SystemError(fmt::format("cannot write {}: {}", name_, file_->errorString().toStdString()));
}

void writeFile(const std::string& path, std::string_view bytes, Replacing replacing) {
    OutputFile file(path, replacing);
    file.write(bytes);
    file.commit();
}

OutputFiles::OutputFiles(const std::vector<std::string>& paths, std::vector<std::string> outdated)
    : outdated_(std::move(outdated)) {
    for (const std::string& path : outdated_)
        refuseInput(path);
    if (paths.size() > 2)
        allowManyOpenFiles();
    std::set<fs::path> targets;
    for (const std::string& path : paths) {
        const OutputFile& file = files_.emplace_back(path);
        if (!targets.insert(file.target_.empty() ? fs::path(path) : file.target_).second)
            throw InputError(fmt::format("two outputs would both go to {}; give each a file of its own", file.name_));
    }
}

void OutputFiles::commit() {
    if (files_.size() == 1 && outdated_.empty())
        return files_.front().commit();
    for (OutputFile& file : files_)
        file.settle();
    // All the old files leave before a new one comes, so that not even a kill in between can mix the two.
    SetAside old;
    for (const std::string& path : outdated_)
        old.take(path);
    for (const OutputFile& file : files_) {
        if (!file.target_.empty())
            old.take(file.target_);
    }
    std::size_t committed = 0;
    try {
        for (; committed < files_.size(); ++committed)
            files_[committed].commit();
    } catch (const SystemError&) {
        std::error_code ignored;
        while (committed > 0)
            fs::remove(files_[--committed].target_, ignored);
        throw;
    }
    old.makeFinal();
}

} // namespace sortscope
