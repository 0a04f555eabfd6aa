#include "app/cli/run_options.h"
#include "gpu/cuda_backend.h"
#include "ui/session/quit.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QFileInfo>
#include <QIcon>
#include <QStandardPaths>

#include <algorithm>
#include <array>

namespace sortscope {
namespace {

BackendPlan backendPlan(BackendChoice choice) {
    BackendPlan plan{.gpu = openCudaBackend, .handOver = choice == BackendChoice::Auto};
    if (choice == BackendChoice::Cuda) {
        // Without a usable GPU this is an error, before any window appears.
        openBackend(choice);
        plan.first = openCudaBackend;
    }
    return plan;
}

/// A table or an ambiguous file that comes with no word on how to read it, as from a file manager, goes to the
/// window's chooser.
bool needsColumnChooser(const Arguments& arguments) {
    const auto given = [&](std::string_view name) { return arguments.has(name); };
    if (!given("FILE") || !QFileInfo(QString::fromStdString(arguments.text("FILE"))).isFile() ||
        std::ranges::any_of(std::array{"--column", "--label", "--type", "--decimal", "--list", "--lines"}, given))
        return false;
    const Source source = Source::file(arguments.text("FILE"));
    if (isLesson(source))
        return false;
    if (previewTable(source))
        return true;
    try {
        // A count on the first line shows only when all is read, which is quick at the sizes that have one.
        readKeys(source, {.mostKeys = source.bytes().size() < 1U << 22 ? none : 1});
        return false;
    } catch (const AmbiguousInput&) {
        return true;
    }
}

ExitStatus showWindow(const Arguments& arguments) {
    const bool chooser = needsColumnChooser(arguments);
    const RunRequest request = readRunRequest(arguments, chooser ? InputNeed::Ignored : InputNeed::Optional);
    const QString file = QString::fromStdString(arguments.text(arguments.has("FILE") ? "FILE" : "--lesson"));
    QApplication::setWindowIcon(QIcon(":/resources/icons/sortscope.svg"));
    MainWindow window({.spec = request.spec,
                       .lesson = request.lesson,
                       .lessonPath = QFileInfo(file).isFile() ? QFileInfo(file).absoluteFilePath() : QString(),
                       .dataPath = chooser ? file : QString(),
                       .backends = backendPlan(request.backend),
                       .memoryBudget = request.memoryBudget,
                       .settingsPath = QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
                                       "/sortscope/window.ini",
                       .recoveryFolder = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                                         "/sortscope/recovery"});
    window.show();
    QApplication::exec();
    quitSoon();
    return ExitStatus::Done;
}

const bool windowAdded =
    addCommand({.name = "",
                .help = "Step through GPU sorting algorithms. With no subcommand, opens the window.",
                .takesRun = true,
                .needs = Needs::Display,
                .options = {{"FILE", "FILE", "A lesson, or data to sort"}},
                .run = showWindow});

} // namespace
} // namespace sortscope
