#include "core/files/output/file.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

namespace sortscope::test {

class LectureExportTest : public QObject {
    Q_OBJECT

    QString at(const QString& name) const { return folder_.filePath(name); }
    QString edited(const QByteArray& from, const QByteArray& to) const {
        writeFile(at("edited.sortscope").toStdString(), fileBytes(sample_).replace(from, to).toStdString(),
                  Replacing::EvenAnInput);
        return at("edited.sortscope");
    }
    ProgramResult exportTo(const QString& lesson, const QString& name, const QStringList& options = {}) const {
        return runSortscope(QStringList{"export", "--backend", "cpu", "--lesson", lesson, "-o", at(name)} + options);
    }
    QString textOf(const QString& pdf) const { return runProcess("pdftotext", {"-raw", at(pdf), "-"}).out; }
    static QJsonObject jsonIn(const QByteArray& bytes) { return QJsonDocument::fromJson(bytes).object(); }

    QTemporaryDir folder_;
    QString sample_ = dataPath("lesson/v2_scenes.sortscope");

private slots:
    void eachSceneIsAPageWithItsNote() {
        QCOMPARE(exportTo(sample_, "a.pdf").status, 0);
        const QStringList pages = textOf("a.pdf").split('\f', Qt::SkipEmptyParts);
        const QStringList marks = {"Each thread merges two keys.",
                                   "The note of pass 2.",
                                   "Its <b>threads</b> & 100% of",
                                   "Whole run",
                                   "__global__",
                                   "The same on more keys.",
                                   "Active threads"};
        QCOMPARE(pages.size(), marks.size());
        for (qsizetype page = 0; page < pages.size(); ++page)
            QVERIFY2(pages[page].contains(marks[page]), qPrintable(pages[page]));

        QCOMPARE(exportTo(sample_, "a.html", {"--size", "640x360"}).status, 0);
        const QByteArray html = fileBytes(at("a.html"));
        QVERIFY(html.count("<figure>") == 7 && html.contains("Its &lt;b&gt;threads") && !html.contains("<&>"));
        QCOMPARE(exportTo(sample_, "s%02d.svg").status, 0);
        QCOMPARE(exportTo(sample_, "one.svg", {"--scene", "3"}).status, 0);
        QCOMPARE(fileBytes(at("one.svg")), fileBytes(at("s03.svg")));
    }

    void aNoteOfAnyLengthIsWhole_data() {
        QTest::addColumn<QStringList>("options");
        QTest::newRow("slides") << QStringList{"--scene", "1"};
        QTest::newRow("their handout") << QStringList{"--scene", "1", "--handout"};
        QTest::newRow("passes") << QStringList{"--passes", "0-2"};
        QTest::newRow("their handout too") << QStringList{"--passes", "0-2", "--handout"};
    }

    void aNoteOfAnyLengthIsWhole() {
        QFETCH(QStringList, options);
        QByteArray note = QByteArray(400, 'Q') + "\\n";
        for (int word = 0; word < 1500; ++word)
            note += "w" + QByteArray::number(word) + "x ";
        QCOMPARE(exportTo(edited("Each thread merges two keys.", note), "long.pdf", options).status, 0);
        const QString text = textOf("long.pdf");
        QCOMPARE(text.count('Q'), 400);
        int next = 0;
        for (const auto& match : QRegularExpression("w(\\d+)x").globalMatch(text))
            QCOMPARE(match.captured(1).toInt(), next++);
        QCOMPARE(next, 1500);
    }

    void aScriptPicksOneScene() {
        const auto algorithmOf = [&](const char* scene) {
            const ProgramResult trace =
                runSortscope({"trace", "--lesson", sample_, "--scene", scene, "--format", "json"});
            return jsonIn(trace.out).value("algorithm");
        };
        QVERIFY(algorithmOf("2") == "merge" && algorithmOf("3") == "merge-path");
        const QString program = dataPath("lesson/v2_lecture.sortscope");
        QCOMPARE(runSortscope({"check", "--lesson", program, "--scene", "2"}).status, 1);
        QCOMPARE(runSortscope({"check", "--lesson", program, "--scene", "3"}).status, 2);
        QCOMPARE(exportTo(sample_, "part.sortscope", {"--scene", "4"}).status, 0);
        const QJsonObject part = jsonIn(fileBytes(at("part.sortscope")));
        QVERIFY(part["scenes"].toArray().size() == 1 && part["runs"].toArray().size() == 2);

        const QString own = edited("Two ways", "Own");
        const QByteArray whole = fileBytes(own);
        QCOMPARE(exportTo(own, "edited.sortscope", {"--scene", "4"}).status, 2);
        QCOMPARE(fileBytes(own), whole);
    }

    void mistakesNameTheirScene() {
        const std::array<QByteArray, 3> mistakes[] = {
            {"\"passes\"]", "\"pases\"]", "scene 2: there is no view"},
            {"\"passes\"]", "\"tasks\"]", "scene 2: Merge, bottom-up has no tasks"},
            {"\"passes\"]", "\"totals\"]", "scene 2: the totals"},
            {"\"passes\"]", "\"dots\"]", "scene 2: a scene has room"},
            {"active-threads", "threads", "scene 7: there is no metric"}};
        for (const auto& [from, to, cause] : mistakes) {
            const ProgramResult result = exportTo(edited(from, to), "bad.pdf");
            QVERIFY2(result.status == 2 && result.err.contains(cause) && !QFile::exists(at("bad.pdf")), result.err);
        }
        QVERIFY(exportTo(sample_, "bad.png").err.contains("--scene"));
        QVERIFY(exportTo(sample_, "bad.png", {"--scene", "8"}).err.contains("1 to 7"));
        QCOMPARE(runSortscope({"trace", "--values", "2 1", "--scene", "1"}).status, 2);
    }

    void theManualsScriptJoinsLessons() {
        const QString manual = fileBytes(dataPath("../../docs/formats.md"));
        const QString script = manual.section("### Joining lessons", 1).section("```python\n", 1).section("```", 0, 0);
        const ProgramResult joined = runPython(
            script, {dataPath("lesson/v1_network.sortscope"), sample_, dataPath("lesson/v2_lecture.sortscope")});
        writeFile(at("joined.sortscope").toStdString(), joined.out.toStdString());
        QCOMPARE(exportTo(at("joined.sortscope"), "again.sortscope").status, 0);
        const auto traceOf = [](const QString& lesson, const char* scene) {
            return runSortscope({"trace", "--lesson", lesson, "--scene", scene}).out;
        };
        QCOMPARE(jsonIn(fileBytes(at("again.sortscope")))["scenes"].toArray().size(), 1 + 7 + 3);
        QCOMPARE(traceOf(at("again.sortscope"), "4"), traceOf(sample_, "3"));
        QCOMPARE(traceOf(at("again.sortscope"), "11"), traceOf(dataPath("lesson/v2_lecture.sortscope"), "3"));
    }
};

SORTSCOPE_TEST(LectureExportTest)

} // namespace sortscope::test

#include "lecture_export_test.moc"
