#pragma once

#include <QPointer>
#include <QSplitter>

class QBoxLayout;

namespace sortscope {

class Actions;
class Canvas;
class NoteEditor;
class Workspace;
struct Scene;

/// The middle of the window: the main picture with whatever stands beside it, the note, and the second view.
class PictureArea : public QSplitter {
    Q_OBJECT

public:
    PictureArea(Workspace& workspace, const Actions& actions);

    Canvas* mainCanvas() const { return main_; }
    /// The main picture, with its rival if it has one, or the view that has their place. Empty before the first.
    Scene picture() const;

    /// Takes over `panel`, and deletes the one before it.
    void showBeside(const QString& title, QWidget* panel);
    /// The pictures need the room of the side panels.
    bool isCrowded() const;

signals:
    void crowdingChanged();

private:
    void arrange();
    /// A presentation is laid out as its slides are, wherever the user has left the handle.
    void shareHeight();
    /// Tells a screen reader what the picture shows.
    void describe();

    Workspace& workspace_;
    Canvas* main_;
    Canvas* rival_;
    Canvas* secondCanvas_;
    QWidget* compareBar_;
    QWidget* second_;
    NoteEditor* note_;
    /// The note lies at the foot of the first, or of the second while that is alone or presented.
    QBoxLayout* upper_;
    QBoxLayout* lower_;
    QSplitter* sideBySide_;
    QPointer<QWidget> beside_;
    /// Where the handle was before the presentation began.
    QByteArray stateInWindow_;
};

} // namespace sortscope
