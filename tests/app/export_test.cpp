#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QDir>
#include <QImage>
#include <QTemporaryDir>
#include <QTest>

namespace sortscope {

class ExportTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder;

    test::ProgramResult exportTo(const QString& name, const QString& options) {
        return test::runSortscope(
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
        const QByteArray svg = test::fileBytes(folder.filePath("a.svg"));
        QVERIFY(svg.contains("following 81") && svg.contains("thread 0 of block 0"));
        QCOMPARE(exportTo("b.svg", "-a bitonic --pass 0 --range 5-7 --no-legend").status, 0);
        QVERIFY(!test::fileBytes(folder.filePath("b.svg")).contains(">81<"));
        QCOMPARE(exportTo("frame%02d.png", "-a bitonic --passes 4-6 --size 320x180").status, 0);
        QCOMPARE(QDir(folder.path()).entryList({"frame*"}), (QStringList{"frame04.png", "frame05.png", "frame06.png"}));
    }

    void badRequestsNameTheirCause_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("format") << "bad.jpg"
                                << "" << 2 << ".png";
        QTest::newRow("view") << "bad.png"
                              << "--view pie" << 2 << "'pie'";
        QTest::newRow("size") << "bad.png"
                              << "--size 12" << 2 << "'12'";
        QTest::newRow("pass") << "bad.png"
                              << "--pass 99" << 2 << "99";
        QTest::newRow("step") << "bad.png"
                              << "--step 1" << 2 << "--pass";
        QTest::newRow("tasks") << "bad.png"
                               << "-a bitonic --view tasks" << 2 << "no tasks";
        QTest::newRow("folder") << "missing/bad.pdf"
                                << "" << 3 << "missing/bad.pdf";
    }

    void badRequestsNameTheirCause() {
        QFETCH(QString, name);
        QFETCH(QString, options);
        QFETCH(QString, cause);
        const auto result = exportTo(name, options);
        QTEST(result.status, "status");
        QVERIFY2(result.err.contains(cause.toUtf8()), result.err);
        QVERIFY(!QFile::exists(folder.filePath(name)));
    }
};

SORTSCOPE_TEST(ExportTest)

} // namespace sortscope

#include "export_test.moc"
