#pragma once

#include "tests/ui/window/driver.h"
#include "ui/code/code_pane.h"

#include <QTemporaryDir>

namespace sortscope::test {

/// A bitonic sort of 16 keys in shared memory, which lacks the barrier after each layer.
extern const QByteArray racySort;
/// The same with that barrier.
QByteArray mendedSort();
/// Of the first line that has this text, from 1.
u32 lineWith(const QByteArray& source, const char* text);

/// A folder of source files.
class SourceFolder {
public:
    QString path(const QString& name) const { return folder_.filePath(name); }
    /// In place, as some editors save.
    QString write(const QString& name, const QByteArray& bytes) const;
    /// By a new file that takes its name, as others do.
    void replace(const QString& name, const QByteArray& bytes) const;
    QByteArray read(const QString& name) const;

private:
    QTemporaryDir folder_;
};

/// A user of the code pane.
class Coder : public Driver {
public:
    explicit Coder(const QStringList& paths = {}, const QString& recoveryFolder = {});

    MarkedEditor& editor() const { return *find<CodePane>().editor(); }
    QString status() const { return labelText(window, "codeStatus"); }
    const ProgramReport& report() const { return *session.outline()->program; }
    /// Selects that text, and types over it.
    void retype(const QString& old, const QString& text);
    void clickNumber(u32 line);
};

} // namespace sortscope::test
