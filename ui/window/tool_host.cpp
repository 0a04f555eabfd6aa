#include "ui/window/tool_host.h"

#include "ui/panels/picture_area.h"
#include "ui/session/workspace.h"
#include "ui/window/actions.h"
#include "ui/window/run_editor.h"

namespace sortscope {

ToolHost::ToolHost(Workspace& workspace, RunEditor& editor, const Actions& actions, PictureArea& pictures)
    : workspace_(workspace), editor_(editor), actions_(actions), pictures_(pictures) {
    connect(&workspace.session, &Session::opened, this, [this](Session::Opening opening) {
        if (opening == Session::Opening::NewRun)
            emit runChanged();
    });
    connect(&workspace.player, &Player::moved, this, [this] {
        if (const Cursor now = workspace_.settledCursor(); std::exchange(announced_, now) != now)
            emit cursorChanged();
    });
    connect(&workspace.look, &Look::themeChanged, this, &WindowHost::themeChanged);
}

QWidget* ToolHost::widget() {
    return pictures_.window();
}

void ToolHost::addTool(QAction* action) {
    actions_.adopt(MenuId::Course, action);
}

std::shared_ptr<const Outline> ToolHost::outline() const {
    return workspace_.session.outline();
}

Cursor ToolHost::cursor() const {
    return workspace_.settledCursor();
}

ThemeKind ToolHost::theme() const {
    return workspace_.look->theme;
}

bool ToolHost::load(const RunSpec& spec, u32 pass) {
    return editor_.change(spec, {pass});
}

void ToolHost::seek(u32 pass) {
    workspace_.player.seek(pass);
}

void ToolHost::stepForward() {
    workspace_.player.stepForward();
}

void ToolHost::play() {
    workspace_.player.setPlaying(true);
}

void ToolHost::showView(ViewKind kind) {
    workspace_.look.showView(kind);
}

void ToolHost::hideFuture(bool hide) {
    workspace_.player.hideFuture(hide);
}

void ToolHost::select(u32 origin) {
    workspace_.session.select(origin);
}

void ToolHost::showBeside(const QString& title, QWidget* panel) {
    pictures_.showBeside(title, panel);
}

void ToolHost::runJob(const QString& title, QObject* context, Job job) {
    workspace_.jobs.run(title, context, std::move(job));
}

void ToolHost::notify(const QString& message) {
    workspace_.notify(message);
}

} // namespace sortscope
