#include "tests/ui/window/driver.h"

#include "core/keys/generate.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QProcess>

namespace sortscope::test {
namespace {

constexpr int longestWaitMs = 60'000;

/// As QTest::qWaitFor, without its pauses of 10 ms.
void waitUntil(const std::function<bool()>& done, const char* what) {
    const QDeadlineTimer deadline(longestWaitMs);
    QCoreApplication::processEvents();
    while (!done()) {
        if (deadline.hasExpired())
            qFatal("the window never %s", what);
        QTest::qSleep(1);
        QCoreApplication::processEvents();
    }
}

} // namespace

RunSpec specOf(std::vector<std::int32_t> keys, const std::string& algorithm) {
    return {.data = std::make_shared<const Dataset>(Dataset{.keys = std::move(keys), .name = "test keys"}),
            .algorithm = algorithm};
}

RunSpec generatedSpec(u32 n, const std::string& algorithm) {
    return {.data = std::make_shared<const Dataset>(generate("permutation", n)), .algorithm = algorithm};
}

WindowStart startOn(RunSpec spec) {
    return {.spec = std::move(spec), .backends = {.first = backendUnderTest}};
}

QString labelText(const QWidget& parent, const char* name) {
    return child<QLabel>(parent, name).text();
}

QString brickWall(int first) {
    QString text;
    for (int layer = 0; layer < 64; ++layer)
        for (int wire = first + layer % 2; wire < first + 63; wire += 2)
            text += QString("%1:%2 ").arg(wire).arg(wire + 1);
    return text;
}

bool passesInOwnProcess(const QString& testFile, const std::map<QString, QString>& variables) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& [name, value] : variables)
        environment.insert(name, value);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(QCoreApplication::applicationFilePath(), {testFile, QTest::currentTestFunction()});
    const bool passed = process.waitForFinished(3 * longestWaitMs) && process.exitStatus() == QProcess::NormalExit &&
                        process.exitCode() == 0;
    if (!passed)
        qWarning().noquote() << process.readAll();
    return passed;
}

Driver::Driver(const WindowStart& start) : window(start) {
    QObject::connect(&dialogWatch_, &QTimer::timeout, &window, [this] {
        QWidget* dialog = QApplication::activeModalWidget();
        if (!dialog || !dialog->isActiveWindow())
            return;
        const auto act = std::move(dialogActs_.front());
        dialogActs_.pop_front();
        dialogWatch_.stop();
        // Through the queue, since a timer does not fire again while its last call waits in a dialog.
        QMetaObject::invokeMethod(
            &window,
            [this, act, dialog] {
                if (!dialogActs_.empty())
                    dialogWatch_.start(5);
                act(*dialog);
            },
            Qt::QueuedConnection);
    });
    window.resize(1280, 720);
    window.show();
    player.setSpeed(64);
    settle();
}

void Driver::press(const QString& keys) {
    for (const QString& name : keys.split(' ')) {
        QWidget* target =
            QApplication::activePopupWidget() ? QApplication::activePopupWidget() : QApplication::focusWidget();
        const QKeyCombination key = QKeySequence(name)[0];
        QTest::keyClick(target ? target : &window, key.key(), key.keyboardModifiers());
    }
}

void Driver::perform(const QString& keys) {
    press(keys);
    settle();
}

void Driver::settle() {
    const auto isQuiet = [this] {
        // Without a window manager, nothing hands the focus on when a dialog closes.
        QWidget* top = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &window;
        if (!QApplication::activeWindow() && top->isVisible())
            top->activateWindow();
        return session.isSettled() && player.isAtRest() && workspace.jobs.running().empty() && dialogActs_.empty() &&
               (QApplication::activeWindow() || !window.isVisible());
    };
    // Twice, since the layout may change with the data and then ask for more.
    waitUntil(isQuiet, "settled");
    waitUntil(isQuiet, "settled");
}

void Driver::onDialog(std::function<void(QWidget&)> act) {
    dialogActs_.push_back(std::move(act));
    dialogWatch_.start(5);
}

void Driver::answer(QMessageBox::StandardButton button) {
    onDialog([button](QWidget& dialog) { static_cast<QMessageBox&>(dialog).button(button)->click(); });
}

void Driver::trigger(const QString& name) {
    find<QAction>(name).trigger();
    settle();
}

QWidget& Driver::beginExport(const QString& path) {
    find<QAction>("export").trigger();
    QWidget& dialog = *QApplication::activeModalWidget();
    child<QLineEdit>(dialog, "path").setText(path);
    return dialog;
}

void Driver::holdWorker(const Gate& gate) {
    session.borrow([wait = gate.waiter()](auto, const Progress&) {
        wait();
        return Worker::Reply();
    });
}

void Driver::chooseAlgorithm(const QString& name) {
    press("A");
    QCoreApplication::processEvents();
    const auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    QVERIFY(menu);
    for (qsizetype left = menu->actions().size(); left > 0 && menu->activeAction()->objectName() != name; --left)
        press("Down");
    perform("Return");
}

void Driver::paste(const QString& text) {
    QApplication::clipboard()->setText(text);
    perform("Ctrl+V");
}

void Driver::drop(const QStringList& paths) {
    QList<QUrl> urls;
    for (const QString& path : paths)
        urls << QUrl::fromLocalFile(path);
    QMimeData content;
    content.setUrls(urls);
    QDragEnterEvent enter({400, 300}, Qt::CopyAction | Qt::MoveAction, &content, {}, {});
    QCoreApplication::sendEvent(&window, &enter);
    QVERIFY(enter.isAccepted());
    QDropEvent event({400, 300}, Qt::CopyAction | Qt::MoveAction, &content, {}, {});
    QCoreApplication::sendEvent(&window, &event);
    QCOMPARE(event.dropAction(), Qt::CopyAction);
    settle();
}

void Driver::pickFile(const QString& path) {
    onDialog([path](QWidget& dialog) {
        child<QLineEdit>(dialog, "fileNameEdit").setText(path);
        static_cast<QDialog&>(dialog).accept();
    });
}

QString Driver::keys() const {
    const ViewData& data = *session.data(Pane::Main);
    QStringList texts;
    for (const u32 origin : data.frame->after().values) {
        if (origin != none && !data.outline->isPadding(origin))
            texts << QString::fromStdString(data.outline->text(origin));
    }
    return texts.join(' ');
}

QString Driver::message() const {
    const QLabel& label = find<QLabel>("message");
    return label.isVisible() ? label.text() : QString();
}

QPoint Driver::pointOf(const Canvas& canvas, const std::function<bool(const Hit&)>& wanted) {
    const Scene& scene = *canvas.scene();
    for (const HitRegion& region : scene.regions) {
        const QPoint point = (region.rect.center() * scene.scale).toPoint();
        if (wanted(scene.hitAt(point)))
            return point;
    }
    qFatal("no such region is on screen");
}

} // namespace sortscope::test
