#include "app/cli/show_window.h"

#include "gpu/baselines.h"
#include "gpu/cuda_backend.h"
#include "ui/session/quit.h"

#include <QApplication>
#include <QIcon>
#include <QStandardPaths>

namespace sortscope {
namespace {

BackendPlan backendPlan(BackendChoice choice) {
    BackendPlan plan{
        .gpu = openCudaBackend, .handOver = choice == BackendChoice::Auto, .gpuBaselines = cudaBaselineSort};
    if (choice == BackendChoice::Cuda) {
        // Without a usable GPU this is an error, before any window appears.
        openBackend(choice);
        plan.first = openCudaBackend;
    }
    return plan;
}

} // namespace

void showWindow(WindowStart start, const RunRequest& request, ExitStatus status,
                const std::function<void(MainWindow&)>& prepare) {
    start.backends = backendPlan(request.backend);
    start.memoryBudget = request.seekingBudget();
    start.settingsPath =
        QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/sortscope/window.ini";
    start.recoveryFolder =
        QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/sortscope/recovery";
    QApplication::setWindowIcon(QIcon(":/resources/icons/sortscope.svg"));
    MainWindow window(start);
    if (prepare)
        prepare(window);
    window.show();
    QApplication::exec();
    quitSoon(static_cast<int>(status));
}

} // namespace sortscope
