#pragma once

#include "ui/window/host.h"

namespace sortscope {

class Actions;
class RunEditor;
class PictureArea;
class Workspace;

/// WindowHost, in terms of the window's parts.
class ToolHost : public WindowHost {
public:
    ToolHost(Workspace& workspace, RunEditor& editor, const Actions& actions, PictureArea& pictures);

    QWidget* widget() override;
    void addTool(QAction* action) override;
    std::shared_ptr<const Outline> outline() const override;
    Cursor cursor() const override;
    ThemeKind theme() const override;
    bool load(const RunSpec& spec, u32 pass) override;
    void seek(u32 pass) override;
    void stepForward() override;
    void play() override;
    void showView(ViewKind kind) override;
    void hideFuture(bool hide) override;
    void select(u32 origin) override;
    void showBeside(const QString& title, QWidget* panel) override;
    void runJob(const QString& title, QObject* context, Job job) override;
    void notify(const QString& message) override;

private:
    Workspace& workspace_;
    RunEditor& editor_;
    const Actions& actions_;
    PictureArea& pictures_;
    Cursor announced_;
};

} // namespace sortscope
