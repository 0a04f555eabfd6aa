#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QDir>
#include <QImage>
#include <QTemporaryDir>
#include <QTest>

namespace sortscope::test {

class ExportTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder;

    ProgramResult exportTo(const QString& name, const QString& options) {
        return runSortscope(
            QStringList{"export", "--backend", "cpu", "--values", "52 81 24 52 24 7 3 9", "-o", folder.filePath(name)} +
            options.split(u' ', Qt::SkipEmptyParts));
    }

private slots:
    void writesEveryViewWithoutADisplay() {
        for (const QString view :
             {"array", "cells", "dots", "passes", "network", "tasks", "threads", "metrics", "source"}) {
            const auto result =
                exportTo(view + ".png", "-a quick3 --pass 1 --size 640x360 --theme dark --view " + view);
            QVERIFY2(result.status == 0, result.err);
            const QImage image(folder.filePath(view + ".png"));
            QCOMPARE(image.size(), QSize(640, 360));
            QVERIFY(qGray(image.pixel(0, 0)) < 40);
        }
    }

    void optionsReachThePicture() {
        QCOMPARE(exportTo("a.svg", "-a merge --pass 3 --step 1 --event 2 --follow 1").status, 0);
        const QByteArray svg = fileBytes(folder.filePath("a.svg"));
        QVERIFY(svg.contains("following 81") && svg.contains("thread 0 of block 0"));
        QCOMPARE(exportTo("b.svg", "-a bitonic --pass 0 --range 5-7 --no-legend").status, 0);
        QVERIFY(!fileBytes(folder.filePath("b.svg")).contains(">81<"));
        QCOMPARE(exportTo("frame%02d.png", "-a bitonic --passes 4-6 --size 320x180").status, 0);
        QCOMPARE(QDir(folder.path()).entryList({"frame*"}), (QStringList{"frame04.png", "frame05.png", "frame06.png"}));
    }

    void writesTheListingAsAProgram() {
        QCOMPARE(exportTo("sort.CU", "-a bitonic-tiled --set tile=4 --descending").status, 0);
        const QByteArray program = fileBytes(folder.filePath("sort.CU"));
        for (const char* part : {"__global__ void bitonicTile(int* keys", "TILE = 4;", "a > b", "52, 81, 24, 52,"})
            QVERIFY2(program.contains(part), part);
        QCOMPARE(exportTo("plain.svg", "-a bitonic --view source").status, 0);
        QCOMPARE(exportTo("tuned.svg", "-a bitonic --view source --tuned").status, 0);
        QVERIFY(fileBytes(folder.filePath("plain.svg")).contains("threadIdx"));
        QVERIFY(fileBytes(folder.filePath("tuned.svg")).contains("block.step"));
    }

    void badRequestsNameTheirCause() {
        const std::tuple<QString, QString, int, QByteArray> cases[] = {
            {"bad.jpg", "", 2, ".png"},
            {"bad.png", "--view pie", 2, "'pie'"},
            {"bad.png", "--size 12", 2, "'12'"},
            {"bad.png", "--pass 99", 2, "99"},
            {"bad.png", "--step 1", 2, "--pass"},
            {"bad.png", "-a bitonic --view tasks", 2, "no tasks"},
            {"bad.cu", "--tuned", 2, "--view source"},
            {"bad.cu", "-a merge-path --set ways=3", 2, "ways=3"},
            {"missing/bad.pdf", "", 3, "missing/bad.pdf"}};
        for (const auto& [name, options, status, cause] : cases) {
            const auto result = exportTo(name, options);
            QVERIFY2(result.status == status && result.err.contains(cause), cause + ": " + result.err);
            QVERIFY(!QFile::exists(folder.filePath(name)));
        }
    }
};

SORTSCOPE_TEST(ExportTest)

} // namespace sortscope::test

#include "export_test.moc"
