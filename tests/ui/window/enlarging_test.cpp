#include "tests/ui/views/scenes.h"
#include "tests/ui/window/driver.h"

namespace sortscope::test {

class EnlargingTest : public QObject {
    Q_OBJECT

private slots:
    void anyViewFillsAPresentationAndStillSteps() {
        Driver user(startOn(generatedSpec(16, "bitonic-tiled")));
        user.perform("F5 Right");
        const QSize whole = user.canvas().size();
        const auto& second = user.find<Canvas>("second");
        user.perform("Z");
        for (const ViewInfo& view : views()) {
            if (isMainView(view.kind) || view.kind == ViewKind::Metrics ||
                !viewApplies(view.kind, *user.session.outline()))
                continue;
            user.workspace.look.showView(view.kind);
            user.settle();
            QVERIFY(second.isVisible() && !user.canvas().isVisible());
            QVERIFY(second.width() == whole.width() && second.height() >= whole.height() - 8);
            QVERIFY(textsOf(*second.scene()).contains(second.scene()->title));
        }
        user.perform("Down Right");
        QCOMPARE(second.state().cursor, (Cursor{1, 1}));
        user.perform("Z");
        QVERIFY(second.isVisible() && user.canvas().isVisible());
        QCOMPARE(user.shown(), (Cursor{1, 1}));
        user.perform("Z V");
        QVERIFY(user.canvas().isVisible());
    }

    void theNoteStaysBelow() {
        Driver user;
        user.workspace.notebook.setNote(0, "Look here.");
        const auto& note = user.find("note");
        const auto& second = user.find<Canvas>("second");
        user.perform("Z");
        QVERIFY(note.isVisible() && note.mapToGlobal(QPoint()).y() > second.mapToGlobal(QPoint()).y());
        user.perform("Right Z");
        QCOMPARE(user.shown(), Cursor{1});
        QVERIFY(note.isVisible() && note.mapToGlobal(QPoint()).y() < second.mapToGlobal(QPoint()).y());
    }
};

SORTSCOPE_TEST(EnlargingTest)

} // namespace sortscope::test

#include "enlarging_test.moc"
