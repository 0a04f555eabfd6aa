#pragma once

#include "core/files/lesson/lesson.h"
#include "ui/export/figures.h"

#include <QString>

// Between what is on screen and the scenes of the notebook's lesson.

namespace sortscope {

class Workspace;

/// What saving writes. A lecture keeps its scenes as they are, and any other lesson gets what is on screen.
Lesson lessonToSave(const Workspace& workspace);

/// Whether the screen is just as the lecture's current scene has it.
bool isSceneOnScreen(const Workspace& workspace);

/// Sets all of the current scene but its run, which the session must have been given. If that run was on screen
/// already, a small step to the scene is played.
void showScene(Workspace& workspace, bool staysOnRun);

/// The runs on screen that have counts, with the times that the lesson recorded: the main one, then its rival.
std::vector<RunFigures> figuresOnScreen(const Workspace& workspace);

/// The note under the picture belongs to the current scene, and not to the pass.
bool showsSceneNote(const Workspace& workspace);
QString noteOnScreen(const Workspace& workspace);
/// In a lecture, a new note that has no scene gets one.
void setNoteOnScreen(Workspace& workspace, const QString& text);

// These edit the list of scenes, and say what they did.

/// After the current one.
void addScene(Workspace& workspace);
/// The current one keeps only its note.
void updateScene(Workspace& workspace);
void deleteScene(Workspace& workspace);
void moveScene(Workspace& workspace, u32 from, u32 to);

} // namespace sortscope
