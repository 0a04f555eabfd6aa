#pragma once

namespace sortscope {

class Actions;
class Importer;
class RunEditor;
class Workspace;

// Each of these makes a group of actions work, and keeps their ticks and icons true to the workspace.

void bindStepping(const Actions& actions, Workspace& workspace);
void bindViews(const Actions& actions, Workspace& workspace);
void bindRun(const Actions& actions, Workspace& workspace, RunEditor& editor);
void bindBuiltInLessons(const Actions& actions, Importer& importer);

} // namespace sortscope
