#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

#include <memory>

class QLabel;
class QProgressBar;

namespace sortscope {

class Workspace;
struct JobState;
enum class Tone : unsigned char;

/// Messages, and the progress of slow work with its Cancel button. They float at the foot of their parent, so that the
/// pictures never jump.
class Toasts : public QWidget {
public:
    Toasts(Workspace& workspace, QWidget* parent);

    /// Cancels the work in progress or else closes the message. False if neither is shown.
    bool dismiss();

private:
    void say(const QString& message, Tone tone);
    void watchWork();
    void cancelWork();
    void place();

    Workspace& workspace_;
    QWidget* notice_;
    QLabel* message_;
    QTimer fade_;
    QWidget* work_;
    QLabel* activity_;
    QProgressBar* bar_;
    /// Null while the bar is hidden, or shows the run on screen being prepared.
    std::shared_ptr<JobState> shownJob_;
    QTimer poll_;
    QElapsedTimer workAge_;
};

} // namespace sortscope
