#include "tests/support/program.h"

#include "core/base/error.h"

#include <QCoreApplication>
#include <QFile>
#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>

namespace sortscope::test {

QString programPath() {
    // In an archive that is the recorder's folder, and the launcher lies above it.
    const QString beside = QCoreApplication::applicationDirPath() + "/sortscope";
    return QFileInfo(beside).isDir() ? QCoreApplication::applicationDirPath() + "/../sortscope" : beside;
}

bool isInstalled(const char* program) {
    return !QStandardPaths::findExecutable(program).isEmpty();
}

ProgramResult runProcess(const QString& program, const QStringList& arguments, const QByteArray& input) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    constexpr int patienceMs = 300'000;
    if (!process.waitForFinished(patienceMs) || process.exitStatus() != QProcess::NormalExit)
        return {-1, process.readAllStandardOutput(), process.readAllStandardError() + process.errorString().toUtf8()};
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

ProgramResult runSortscope(const QStringList& arguments, const QByteArray& input) {
    return runProcess(programPath(), arguments, input);
}

ProgramResult runPython(const QString& script, const QStringList& arguments, const QByteArray& input) {
    const QString system = QStandardPaths::findExecutable("python3", {"/usr/bin"});
    return runProcess(system.isEmpty() ? "python3" : system, QStringList{"-c", script} + arguments, input);
}

QByteArray fileBytes(const QString& path) {
    // Not through Source, which would make it an input that no later write may replace.
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw InputError("cannot read " + path.toStdString());
    return file.readAll();
}

} // namespace sortscope::test
