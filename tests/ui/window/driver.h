#pragma once

#include "tests/support/harness.h"
#include "ui/panels/canvas.h"
#include "ui/session/workspace.h"
#include "ui/window/main_window.h"

#include <QMessageBox>
#include <QTest>

#include <future>

namespace sortscope::test {

RunSpec specOf(std::vector<std::int32_t> keys, const std::string& algorithm = "bitonic");
RunSpec generatedSpec(u32 n, const std::string& algorithm = "bitonic");

/// A start on the backend under test.
WindowStart startOn(RunSpec spec = {});

/// Runs the current test function again in a process of its own, with these environment variables, and prints what
/// went wrong there.
bool passesInOwnProcess(const QString& testFile, const std::map<QString, QString>& variables);

template <class Widget = QWidget>
Widget& child(const QObject& parent, const QString& name = {}) {
    auto* found = parent.findChild<Widget*>(name);
    if (!found)
        qFatal("there is no %s called '%s'", Widget::staticMetaObject.className(), qPrintable(name));
    return *found;
}

QString labelText(const QWidget& parent, const char* name);

/// A network of 64 wires and as many layers, whose proof takes long. Its wires are numbered from `first`.
QString brickWall(int first);

/// Holds other threads until it is opened or destroyed, so that no clock decides a test.
class Gate {
public:
    void open() { opener_ = {}; }
    /// Returns once the gate is open. It may outlive the gate.
    auto waiter() const {
        return [opened = opened_] { opened.wait(); };
    }

private:
    std::promise<void> opener_;
    std::shared_future<void> opened_ = opener_.get_future();
};

/// A real window, driven as a user drives it.
class Driver {
public:
    explicit Driver(const WindowStart& start = startOn());

    /// Keys in QKeySequence's notation, parted by spaces: "Right Right Ctrl+E". They go to whatever has the focus.
    void press(const QString& keys);
    /// Presses them and waits for everything that they set off.
    void perform(const QString& keys);
    /// Waits until no work is outstanding and no animation runs.
    void settle();
    /// Calls `act` on the next modal dialog, which may have its own event loop. Calls may be chained.
    void onDialog(std::function<void(QWidget&)> act);
    /// The same for a message box.
    void answer(QMessageBox::StandardButton button);
    /// Triggers an action by its name, and waits for everything that it sets off.
    void trigger(const QString& name);
    /// Opens the export dialog on that file, and waits for nothing.
    QWidget& beginExport(const QString& path);
    /// Keeps the session's worker busy until the gate opens.
    void holdWorker(const Gate& gate);
    /// Picks an entry from the algorithm menu.
    void chooseAlgorithm(const QString& name);
    void paste(const QString& text);
    void drop(const QStringList& paths);
    /// In the next file dialog.
    void pickFile(const QString& path);

    template <class Widget = QWidget>
    Widget& find(const QString& name = {}) const {
        return child<Widget>(window, name);
    }

    Canvas& canvas() const { return find<Canvas>("main"); }
    /// The cursor of the main picture, as opposed to the one that was asked for.
    Cursor shown() const { return canvas().state().cursor; }
    /// The keys in the main picture after its pass, without the padding.
    QString keys() const;
    /// The message on screen, or nothing.
    QString message() const;
    /// The middle of the first region of a canvas that `wanted` accepts.
    static QPoint pointOf(const Canvas& canvas, const std::function<bool(const Hit&)>& wanted);

    MainWindow window;
    Workspace& workspace = window.workspace();
    Session& session = workspace.session;
    Player& player = workspace.player;

private:
    std::deque<std::function<void(QWidget&)>> dialogActs_;
    QTimer dialogWatch_;
};

} // namespace sortscope::test
