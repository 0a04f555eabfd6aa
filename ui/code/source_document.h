#pragma once

#include "core/base/ints.h"

#include <QStringConverter>
#include <QTextDocument>

#include <optional>
#include <string>

namespace sortscope {

/// One file of a user's program, as it is edited. It is saved in the form in which it was read.
class SourceDocument : public QTextDocument {
    Q_OBJECT

public:
    /// Throws InputError unless the file holds source code.
    explicit SourceDocument(const QString& path);
    /// Text that is on no disk.
    SourceDocument(QString name, const QString& text);

    /// What the compiler calls it.
    const QString& name() const { return name_; }
    /// Empty if it is on no disk.
    const QString& path() const { return path_; }
    QString title() const { return name_.section('/', -1); }

    QString text() const;
    /// The file that saving would write.
    std::string bytes() const;
    /// Whether this is the text of a program's report.
    bool holds(const std::string& text) const;
    /// As one edit that can be undone.
    void replaceText(const QString& text);

    /// Takes over what another program has saved, unless that would lose edits. True if the text has changed.
    bool followDisk();
    /// The same at the cost of the edits, which Undo brings back. Throws InputError.
    void reload();
    /// Both the text and the file have changed since they were last the same.
    bool hasConflict() const { return hasConflict_; }
    /// Tells apart the versions of the file that edits may start from.
    const QByteArray& diskHash() const { return diskHash_; }
    /// Brings back edits that were made to that version.
    void restore(const QString& text, const QByteArray& diskHash);

    /// Throws Error. With `renames`, the compiler too will know it by that path.
    void saveAs(const QString& path, bool renames);

signals:
    /// Before and after replaceText().
    void replacing();
    void replaced();
    /// Its name, path or conflict.
    void fileChanged();

private:
    void setUp(const QString& text);
    /// Also notes the form of the file.
    QString decode(const QByteArray& bytes);
    void setConflict(bool hasConflict);

    QString name_;
    QString path_;
    QStringConverter::Encoding encoding_ = QStringConverter::Utf8;
    bool hasByteOrderMark_ = false;
    /// The file's lines with their ends, which need not be all alike.
    std::vector<std::pair<QString, QString>> diskLines_;
    QByteArray diskHash_;
    bool hasConflict_ = false;
    mutable std::optional<std::string> reportedText_;
};

} // namespace sortscope
