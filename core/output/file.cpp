#include "core/output/file.h"

#include "core/base/error.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>

#include <fmt/core.h>

#include <cstdio>

namespace sortscope {
namespace {

/// A disk that fills up takes part of a write, which Qt counts as no error. Writing the rest brings the error out.
template <class File>
class WholeWrites : public File {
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

} // namespace

OutputFile::OutputFile(const std::string& path) : path_(path) {
    if (path == "-") {
        path_ = "standard output";
        auto stream = std::make_unique<WholeWrites<QFile>>();
        const bool opened = stream->open(fileno(stdout), QIODevice::WriteOnly);
        file_ = std::move(stream);
        if (!opened)
            fail();
        return;
    }
    // A device or a pipe must be written to, not replaced by a file.
    const QFileInfo target(QString::fromStdString(path));
    if (target.exists() && !target.isFile())
        file_ = std::make_unique<WholeWrites<QFile>>(target.filePath());
    else
        file_ = std::make_unique<WholeWrites<QSaveFile>>(target.filePath());
    if (!file_->open(QIODevice::WriteOnly))
        fail();
}

OutputFile::OutputFile(OutputFile&&) noexcept = default;
OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
    const auto size = static_cast<qint64>(bytes.size());
    if (size > 0 && file_->write(bytes.data(), size) != size)
        fail();
}

QIODevice& OutputFile::device() {
    return *file_;
}

void OutputFile::commit() {
    // QSaveFile::commit does not notice that its own last flush failed.
    if (file_->error() != QFileDevice::NoError || !file_->flush())
        fail();
    if (auto* saved = qobject_cast<QSaveFile*>(file_.get()); saved && !saved->commit())
        fail();
}

void OutputFile::fail() const {
    // A buffer that went out in part shows its cause at the second try.
    if (file_->isOpen())
        file_->flush();
    throw SystemError(fmt::format("cannot write {}: {}", path_, file_->errorString().toStdString()));
}

void writeFile(const std::string& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

} // namespace sortscope
