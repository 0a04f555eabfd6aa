#include "core/files/output/file.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScopeGuard>
#include <QTemporaryDir>
#include <QTest>

namespace sortscope::test {

class InputTest : public QObject {
    Q_OBJECT

    static ProgramResult onCpu(const QStringList& arguments, const QByteArray& input = {}) {
        return runSortscope(arguments + QStringList{"--backend", "cpu"}, input);
    }

private slots:
    void samplesGiveTheirKeysOrTheirRefusal() {
        const QJsonArray cases = QJsonDocument::fromJson(fileBytes(dataPath("input/expected.json"))).array();
        QVERIFY(!cases.isEmpty());
        for (const QJsonValue each : cases) {
            QStringList arguments = QStringList{"sort"} + each["args"].toVariant().toStringList();
            if (each["file"].isString())
                arguments << "-i" << dataPath("input/" + each["file"].toString());
            const ProgramResult result = onCpu(arguments);
            const bool mayRefuse = each["refusal"].isString() || each["or_refusal"].toBool();
            QVERIFY2(result.status == 0
                         ? result.out.simplified() == each["keys"].toString()
                         : result.status == 2 && mayRefuse && QString(result.err).contains(each["refusal"].toString()),
                     arguments.join(' ').toUtf8() + ": " + result.out + result.err);
        }
    }

    void eachReadingThatIsOfferedCanBeAskedFor() {
        const QByteArray text = "3\n30 10 20\n";
        QCOMPARE(
            onCpu({"sort", "-i", "-"}, text).err,
            "sortscope: standard input, line 1, column 1: 3 may be the number of keys, or a key; choose a reading:\n"
            "  --lines 2-         without line 1: 30 10 20\n"
            "  --lines 1-         with line 1: 3 30 10 20\n");
        QCOMPARE(onCpu({"sort", "-i", "-", "--lines", "2-"}, text).out, "10\n20\n30\n");
        QCOMPARE(onCpu({"sort", "-i", "-", "--list"}, text).out, "3\n10\n20\n30\n");
        QCOMPARE(onCpu({"sort", "-i", "-", "--lines", "3-2"}, text).status, 2);
    }

    void aColonStartsAnOrdinaryName() {
        const QTemporaryDir folder;
        const auto back = qScopeGuard([before = QDir::currentPath()] { QDir::setCurrent(before); });
        writeFile(folder.path().toStdString() + "/:a.txt", "2 1");
        QDir::setCurrent(folder.path());
        QCOMPARE(onCpu({"sort", "-i", ":a.txt"}).out, "1\n2\n");
        QCOMPARE(onCpu({"sort", "-i", ":/resources/icons/sortscope.svg"}).err.contains("cannot read"), true);
    }

    void wordsShowInEveryTrace() {
        const auto trace = [](const char* format) {
            return onCpu(
                {"trace", "-a", "merge", "--values", R"(Zoë, "a|b, c", Al)", "--passes", "1", "--format", format});
        };
        QCOMPARE(trace("text").out, " \"a|b, c\"         Zoë ||       Al\n --------------------    --------\n");
        QVERIFY(trace("csv").out.endsWith(",\"a|b, c\",Zoë,Al\n"));
        QVERIFY(trace("markdown").out.endsWith("| a\\|b, c | Zoë | Al |\n"));
        QCOMPARE(QJsonDocument::fromJson(trace("json").out)["passes"][0]["keys"].toArray(),
                 (QJsonArray{"a|b, c", "Zoë", "Al"}));
    }

    void aDumpIsNotCheckedAgainstWords() {
        const ProgramResult result = onCpu({"check", "-", "-a", "merge", "--values", "B A"}, "1 0\n0 1\n");
        QVERIFY(result.status == 2 && result.err.contains("the keys are words"));
        QCOMPARE(onCpu({"check", "-", "-a", "merge", "--values", "B A", "--origins"}, "0 1\n1 0\n").status, 0);
    }

    void aLessonKeepsItsWords() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("words.sortscope");
        QCOMPARE(onCpu({"export", "--values", "pear, New York, fig, pear", "-o", path}).status, 0);
        QCOMPARE(onCpu({"sort", "--lesson", path}).out, "fig\nNew York\npear\npear\n");
        writeFile(path.toStdString(), fileBytes(path).replace("\"fig\", ", "").toStdString());
        QVERIFY(onCpu({"sort", "--lesson", path}).err.contains("input.words"));
    }
};

SORTSCOPE_TEST(InputTest)

} // namespace sortscope::test

#include "input_test.moc"
