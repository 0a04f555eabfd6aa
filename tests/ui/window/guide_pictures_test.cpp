#include "tests/ui/window/driver.h"
#include "ui/dialogs/scene_preview.h"

#include <QApplication>
#include <QDir>
#include <QLineEdit>
#include <QTemporaryDir>

namespace sortscope::test {

/// Takes the pictures of docs/guide.md, by the keys that the guide names. `./dev pictures` has them written to
/// docs/images, by way of SORTSCOPE_GUIDE_PICTURES.
class GuidePicturesTest : public QObject {
    Q_OBJECT

    QTemporaryDir scratch_;

    void keep(QWidget& widget, const QString& name) const {
        const QDir folder(qEnvironmentVariable("SORTSCOPE_GUIDE_PICTURES", scratch_.path()));
        QVERIFY(widget.grab().save(folder.filePath(name + ".png")));
    }

private slots:
    void window() {
        Driver user;
        user.perform("Right Right Right Right Right");
        QVERIFY(user.canvas().scene()->title.startsWith("Pass 5 of 10"));
        keep(user.window, "window");
    }

    void insideAKernel() {
        Driver user(startOn({.algorithm = "bitonic-tiled"}));
        user.perform("T 4 Down Right Right .");
        QCOMPARE(user.shown(), (Cursor{1, 2}));
        keep(user.window, "inside");
    }

    void comparing() {
        Driver user;
        user.session.compareWith(Contender{"bitonic-tiled", {}});
        user.perform("Right Right Right Right");
        QVERIFY(user.find("totals").isVisible());
        keep(user.window, "compare");
    }

    void predicting() {
        Driver user(startOn({.algorithm = "odd-even-merge"}));
        user.workspace.look.change([](Preferences& look) { look.presenting = true; });
        user.perform("Right Right Right P Right");
        QVERIFY(user.player.isHeld());
        keep(user.window, "present");
    }

    void exporting() {
        Driver user(startOn({.algorithm = "merge"}));
        user.perform("End 2 1 Ctrl+E");
        QWidget& dialog = *QApplication::activeModalWidget();
        Driver::child<QLineEdit>(dialog, "path").setText("merge.pdf");
        QTRY_VERIFY(dialog.findChild<ScenePreview*>()->scene().title.startsWith("Pass"));
        keep(dialog, "export");
    }
};

SORTSCOPE_TEST(GuidePicturesTest)

} // namespace sortscope::test

#include "guide_pictures_test.moc"
