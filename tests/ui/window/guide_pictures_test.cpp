#include "core/course/check/check.h"
#include "tests/ui/window/coder.h"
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

    /// In its 256 commonest colours, which makes the file a third of the size.
    static QImage withPalette(const QImage& picture) {
        const QImage pixels = picture.convertToFormat(QImage::Format_RGB32);
        QHash<QRgb, std::pair<int, QRgb>> buckets;
        for (const QRgb color : std::span(reinterpret_cast<const QRgb*>(pixels.constBits()), pixels.sizeInBytes() / 4))
            buckets[color] = {buckets[color].first + 1, color};
        QList<std::pair<int, QRgb>> commonest = buckets.values();
        std::ranges::sort(commonest, std::greater());
        QList<QRgb> palette;
        QSet<QRgb> shades;
        for (const auto& [count, color] : commonest) {
            // Rare colours are the edges of letters, and one of each shade will do.
            const QRgb shade = color & 0xF0F0F0;
            if (palette.size() < 256 && (count > 400 || !shades.contains(shade)))
                palette << color;
            shades.insert(shade);
        }
        return pixels.convertToFormat(QImage::Format_Indexed8, palette);
    }

    void keep(Driver& user, const QString& name) const {
        user.player.setSpeed(1);
        QWidget* shown = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &user.window;
        const QDir folder(qEnvironmentVariable("SORTSCOPE_GUIDE_PICTURES", scratch_.path()));
        QVERIFY(withPalette(shown->grab().toImage()).save(folder.filePath(name + ".png")));
    }

private slots:
    void window() {
        Driver user;
        user.perform("Right Right Right Right Right");
        QVERIFY(user.canvas().scene()->title.startsWith("Pass 5 of 10"));
        keep(user, "window");
    }

    void insideAKernel() {
        Driver user(startOn({.algorithm = "bitonic-tiled"}));
        user.perform("T Down Right Right");
        QCOMPARE(user.shown(), (Cursor{1, 2}));
        keep(user, "inside");
    }

    void comparing() {
        Driver user;
        user.session.compareWith(Contender{"bitonic-tiled", {}});
        user.perform("Right Right Right Right");
        QVERIFY(user.find("totals").isVisible());
        keep(user, "compare");
    }

    void schedule() {
        Driver user(startOn(generatedSpec(32, "merge")));
        user.perform("C");
        user.perform("End 7 Z");
        QVERIFY(user.session.data(Pane::Second)->other && !user.find("totals").isVisible());
        keep(user, "schedule");
    }

    void predicting() {
        Driver user(startOn({.algorithm = "odd-even-merge"}));
        user.workspace.look.change([](Preferences& look) { look.presenting = true; });
        user.perform("Right Right Right P Right");
        QVERIFY(user.player.isHeld());
        keep(user, "present");
    }

    void aDumpBesideItsReference() {
        Driver user;
        const auto dump =
            RawInput::memory("52 17 83 24 40 96 31 61\n17 52 83 24 40 96 61 31\n17 24 83 52 61 96 61 0\n", "dump.txt");
        const CheckedDump checked = checkDump(dump, {}, backendUnderTest(), {.keepsRows = true});
        QVERIFY(user.window.load(*checked.result.run, 2));
        user.settle();
        QCOMPARE(user.keys(), "17 24 83 52 61 96 61 0");
        keep(user, "check");
    }

    void aRace() {
        const SourceFolder folder;
        Coder user({folder.write("sort.cu", racySort)});
        user.window.resize(1440, 760);
        user.workspace.look.change([](Preferences& look) { look.showSecond = false; });
        user.perform("Ctrl+R");
        user.perform("F8");
        QCOMPARE(user.editor().notes().size(), 2U);
        QVERIFY(user.shown().event);
        keep(user, "race");
    }

    void exporting() {
        Driver user(startOn({.algorithm = "merge"}));
        user.perform("End 2 1 Ctrl+E");
        QWidget& dialog = *QApplication::activeModalWidget();
        child<QLineEdit>(dialog, "path").setText("merge.pdf");
        QTRY_VERIFY(dialog.findChild<ScenePreview*>()->scene().title.startsWith("Pass"));
        keep(user, "export");
    }
};

SORTSCOPE_TEST(GuidePicturesTest)

} // namespace sortscope::test

#include "guide_pictures_test.moc"
