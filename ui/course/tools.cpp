#include "ui/course/tools.h"

#include "ui/chrome/actions.h"
#include "ui/course/check_dialog.h"
#include "ui/course/network_lab.h"
#include "ui/course/quiz_panel.h"
#include "ui/course/worksheet_dialog.h"
#include "ui/panels/picture_area.h"

namespace sortscope {
namespace {

/// A dialog is made on first use and then only hidden, so that closing it loses nothing.
template <class Dialog>
std::function<void()> opener(QWidget* window, Workspace& workspace, const auto&... more) {
    return [window, &workspace, more...] {
        auto* dialog = window->findChild<Dialog*>();
        if (!dialog)
            dialog = new Dialog(window, workspace, more...);
        dialog->show();
        dialog->raise();
        dialog->activateWindow();
    };
}

} // namespace

void installCourseTools(Workspace& workspace, const Actions& actions, PictureArea& pictures, const LoadRun& load,
                        const QString& settingsPath) {
    const auto add = [&](const char* name, const QString& text, const QString& keys, std::function<void()> open) {
        onTrigger(actions.add(MenuId::Course, name, text, keys), [&workspace, open = std::move(open)] {
            if (workspace.session.outline())
                open();
        });
    };
    QWidget* window = pictures.window();
    add("checkKernel", "&Check my kernel\u2026", "Ctrl+K", opener<CheckDialog>(window, workspace, load));
    add("networkLab", "&Network lab\u2026", "Ctrl+Shift+N", opener<NetworkLab>(window, workspace, load, settingsPath));
    add("quiz", "&Quiz", "Ctrl+U",
        [&workspace, &pictures, load] { pictures.showBeside("Quiz", new QuizPanel(workspace, load)); });
    add("worksheets", "&Worksheets\u2026", "Ctrl+Shift+W", opener<WorksheetDialog>(window, workspace));
}

} // namespace sortscope
