#pragma once

#include <QByteArray>
#include <QStringList>

namespace sortscope::test {

struct ProgramResult {
    /// -1 if it did not start, or crashed.
    int status = -1;
    QByteArray out;
    QByteArray err;
};

/// The sortscope that lies beside the test program.
QString programPath();

bool isInstalled(const char* program);

/// Runs any program to its end, with no display.
ProgramResult runProcess(const QString& program, const QStringList& arguments, const QByteArray& input = {});

ProgramResult runSortscope(const QStringList& arguments, const QByteArray& input = {});

/// Runs a script in the system's Python, which has NumPy, as an independent reader.
ProgramResult runPython(const QString& script, const QStringList& arguments = {}, const QByteArray& input = {});

/// Throws InputError if it cannot be read.
QByteArray fileBytes(const QString& path);

} // namespace sortscope::test
