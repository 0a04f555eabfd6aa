#include "ui/course/tools.h"

#include "ui/course/check_dialog.h"
#include "ui/course/network_lab.h"
#include "ui/course/quiz_panel.h"
#include "ui/course/worksheet_dialog.h"
#include "ui/window/host.h"

#include <QAction>

namespace sortscope {
namespace {

void addCourseTool(WindowHost& host, const char* name, const QString& text, const QString& shortcut,
                   std::function<void()> open) {
    auto* action = new QAction(text, &host);
    action->setObjectName(name);
    action->setShortcut(QKeySequence(shortcut));
    QObject::connect(action, &QAction::triggered, &host, [&host, open = std::move(open)] {
        if (host.outline())
            open();
    });
    host.addTool(action);
}

/// A dialog is made on first use and then only hidden, so that closing it loses nothing.
template <class Dialog>
std::function<void()> opener(WindowHost& host, const auto&... more) {
    return [&host, more...] {
        auto* dialog = host.widget()->findChild<Dialog*>();
        if (!dialog)
            dialog = new Dialog(host, more...);
        dialog->show();
        dialog->raise();
        dialog->activateWindow();
    };
}

} // namespace

void installCourseTools(WindowHost& host, const QString& settingsPath) {
    addCourseTool(host, "checkKernel", "&Check my kernel\u2026", "Ctrl+K", opener<CheckDialog>(host));
    addCourseTool(host, "networkLab", "&Network lab\u2026", "Ctrl+Shift+N", opener<NetworkLab>(host, settingsPath));
    addCourseTool(host, "quiz", "&Quiz", "Ctrl+U", [&host] { host.showBeside("Quiz", new QuizPanel(host)); });
    addCourseTool(host, "worksheets", "&Worksheets\u2026", "Ctrl+Shift+W", opener<WorksheetDialog>(host));
}

} // namespace sortscope
