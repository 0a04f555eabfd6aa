#include "ui/code/open_program.h"

#include "core/recorded/program/sources.h"
#include "ui/scene/text.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace sortscope {
namespace {

/// An editor's save may be several changes, which come within this time.
constexpr int savingMs = 30;

} // namespace

SourceDocuments readDocuments(const QStringList& paths) {
    QStringList absolute;
    for (const QString& path : paths)
        absolute << QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    absolute.removeDuplicates();
    std::stable_partition(absolute.begin(), absolute.end(),
                          [](const QString& path) { return path.endsWith(".cu", Qt::CaseInsensitive); });
    SourceDocuments documents;
    for (const QString& path : absolute)
        documents.push_back(std::make_unique<SourceDocument>(path));
    return documents;
}

SourceDocuments documentsOf(const std::vector<SourceFile>& files) {
    SourceDocuments documents;
    for (const SourceFile& file : files)
        documents.push_back(std::make_unique<SourceDocument>(qs(file.name), qs(file.text)));
    return documents;
}

void setSources(ProgramJob& job, const std::vector<SourceFile>& files, std::size_t named) {
    static const QRegularExpression inclusion(R"(^\s*#\s*include\s*["<](?:[^">\n]*[/\\])?([^">\n]+))",
                                              QRegularExpression::MultilineOption);
    QStringList included;
    for (const SourceFile& file : files) {
        job.texts[std::filesystem::path(file.name).lexically_normal()] = file.text;
        for (const QRegularExpressionMatch& match : inclusion.globalMatch(qs(sourceText(file.text))))
            included << match.captured(1);
    }
    for (const SourceFile& file : std::span(files).first(named))
        if (!included.contains(qs(file.name).section('/', -1), Qt::CaseInsensitive))
            job.paths.push_back(file.name);
    if (job.paths.empty())
        job.paths = {files.front().name};
}

OpenProgram::OpenProgram() {
    settling_.setSingleShot(true);
    settling_.setInterval(savingMs);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
    // A busy folder must not put off the look for ever.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!settling_.isActive())
            settling_.start();
    });
    connect(&settling_, &QTimer::timeout, this, [this] {
        if (followDisk())
            emit savedElsewhere();
    });
}

void OpenProgram::open(SourceDocuments documents) {
    emit closing();
    documents_.clear();
    named_ = documents.size();
    options = {};
    ++edition_;
    for (auto& document : documents)
        add(std::move(document));
    watch();
    emit opened();
    emit edited();
}

void OpenProgram::addHeaders(const std::vector<SourceFile>& files) {
    for (const SourceFile& file : files) {
        if (!isOnDisk() || find(file.name))
            continue;
        try {
            add(std::make_unique<SourceDocument>(qs(file.name)));
        } catch (const InputError&) {
            // It has gone since it was compiled.
            add(std::make_unique<SourceDocument>(qs(file.name), qs(file.text)));
        }
        emit documentAdded();
    }
    watch();
}

SourceDocument* OpenProgram::find(const std::string& name) const {
    const auto found = std::ranges::find(documents_, qs(name), &SourceDocument::name);
    return found == documents_.end() ? nullptr : found->get();
}

bool OpenProgram::hasEdits() const {
    return std::ranges::any_of(documents_, &SourceDocument::isModified);
}

ProgramJob OpenProgram::job() const {
    std::vector<SourceFile> files;
    for (const auto& document : documents_) {
        // A header that was deleted is gone for the compiler too.
        if (files.size() < named_ || document->isModified() || QFileInfo::exists(document->path()))
            files.push_back({document->name().toStdString(), document->bytes()});
    }
    ProgramJob job = options;
    setSources(job, files, named_);
    if (isOnDisk()) {
        const QDir folder = QFileInfo(documents_.front()->path()).dir();
        job.folder = folder.path().toStdString();
        for (std::string& each : job.includeFolders)
            each = QDir::cleanPath(folder.filePath(qs(each))).toStdString();
    }
    return job;
}

bool OpenProgram::followDisk() {
    watch();
    bool changed = false;
    for (const auto& document : documents_)
        changed |= document->followDisk();
    return changed;
}

void OpenProgram::add(std::unique_ptr<SourceDocument> document) {
    connect(document.get(), &QTextDocument::contentsChanged, this, &OpenProgram::edited);
    connect(document.get(), &QTextDocument::modificationChanged, this, &OpenProgram::edited);
    connect(document.get(), &SourceDocument::fileChanged, this, &OpenProgram::edited);
    documents_.push_back(std::move(document));
}

/// A file that is replaced is no longer watched, so its folder is watched too.
void OpenProgram::watch() {
    QSet<QString> wanted;
    for (const auto& document : documents_) {
        if (const QFileInfo file(document->path()); !document->path().isEmpty())
            wanted << file.filePath() << file.path();
    }
    for (const QString& path : watcher_.files() + watcher_.directories())
        if (!wanted.remove(path))
            watcher_.removePath(path);
    for (const QString& path : wanted)
        if (QFileInfo::exists(path))
            watcher_.addPath(path);
}

} // namespace sortscope
