#pragma once

#include "core/model/program_report.h"
#include "core/recorded/program/job.h"
#include "ui/code/source_document.h"

#include <QFileSystemWatcher>
#include <QTimer>

#include <memory>

namespace sortscope {

using SourceDocuments = std::vector<std::unique_ptr<SourceDocument>>;

/// Throws InputError.
SourceDocuments readDocuments(const QStringList& paths);
/// They are on no disk, whatever their names.
SourceDocuments documentsOf(const std::vector<SourceFile>& files);

/// The files of the program in the code pane. It follows what other editors save, and runs nothing.
class OpenProgram : public QObject {
    Q_OBJECT

public:
    OpenProgram();

    /// Takes the place of what was open, edits and all. With no documents, nothing is open.
    void open(SourceDocuments documents);
    /// Adds those of these files that are not open yet, if the program is on disk.
    void addHeaders(const std::vector<SourceFile>& files);

    bool isOpen() const { return !documents_.empty(); }
    /// Those that it was opened with come first.
    const SourceDocuments& documents() const { return documents_; }
    /// By SourceDocument::name(), or null.
    SourceDocument* find(const std::string& name) const;
    bool isOnDisk() const { return isOpen() && documents_.front()->path() == documents_.front()->name(); }
    bool hasEdits() const;
    /// Changes with every open().
    u32 edition() const { return edition_; }

    /// `options` with the files as they stand in the pane.
    ProgramJob job() const;
    /// True if that has changed any text.
    bool followDisk();

    /// All of a job but its files.
    ProgramJob options;

signals:
    /// The documents are about to be deleted.
    void closing();
    void opened();
    void documentAdded();
    /// A text, or whether and where it is saved.
    void edited();
    void savedElsewhere();

private:
    void add(std::unique_ptr<SourceDocument> document);
    void watch();

    SourceDocuments documents_;
    std::size_t named_ = 0;
    u32 edition_ = 0;
    QFileSystemWatcher watcher_;
    QTimer settling_;
};

/// Gives a job these texts. Of the first `named`, it compiles those that no other includes.
void setSources(ProgramJob& job, const std::vector<SourceFile>& files, std::size_t named);

} // namespace sortscope
