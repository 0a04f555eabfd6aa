#include "app/cli/parser.h"
#include "core/base/error.h"
#include "core/recorded/program/child.h"

#include <QApplication>

#include <memory>

namespace sortscope {
namespace {

/// Qt's own reaction to a missing display is to abort.
void requireDisplay() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        throw SystemError("there is no display for the window; the subcommands need none (see --help)");
#endif
}

/// On a server, Qt 6.4 warns at every start that there is no desktop session's folder. sortscope does not use it.
void silenceRuntimeFolderWarning() {
    static const QtMessageHandler usual =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
            if (!message.startsWith("QStandardPaths:"))
                usual(type, context, message);
        });
}

std::unique_ptr<QApplication> startQt(Needs needs, char** argv) {
    if (needs == Needs::Nothing)
        return nullptr;
    // Only the archive for servers has this file.
    const std::filesystem::path fonts = helperFolder().parent_path() / "fonts.conf";
    const bool isArchive = std::filesystem::exists(fonts);
    if (isArchive)
        qputenv("FONTCONFIG_FILE", fonts.c_str());
    if (needs == Needs::Painting)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    else if (isArchive)
        throw SystemError("this archive has only the subcommands (see --help); the window is in the .deb");
    else
        requireDisplay();
    silenceRuntimeFolderWarning();
    QApplication::setOrganizationName("sortscope");
    QApplication::setApplicationName("sortscope");
    QApplication::setApplicationVersion(SORTSCOPE_VERSION);
    QApplication::setDesktopFileName("sortscope");
    // Qt sees the program's name alone, so that it cannot take one of our options for its own.
    static int nameOnly = 1;
    return std::make_unique<QApplication>(nameOnly, argv);
}

ExitStatus runCommandLine(int argc, char** argv) {
    try {
        const std::optional<Invocation> invocation = parseCommandLine(argc, argv);
        if (!invocation)
            return ExitStatus::Done;
        const Command& command = *invocation->command;
        const auto application =
            startQt(invocation->arguments.has(command.displayOption) ? Needs::Display : command.needs, argv);
        return command.run(invocation->arguments);
    } catch (const InputError& error) {
        tell(error.what());
        return ExitStatus::BadInput;
    } catch (const std::bad_alloc&) {
        tell("there is not enough memory");
    } catch (const std::exception& error) {
        tell(error.what());
    }
    return ExitStatus::SystemFailure;
}

} // namespace
} // namespace sortscope

int main(int argc, char** argv) {
    return static_cast<int>(sortscope::runCommandLine(argc, argv));
}
