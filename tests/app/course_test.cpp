#include "core/files/output/file.h"
#include "core/sorts/algorithms/catalog.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

namespace sortscope::test {
namespace {

QJsonObject jsonPrintedBy(const ProgramResult& result) {
    return QJsonDocument::fromJson(result.out).object();
}

/// The rows of the first table of each sheet of a Markdown worksheet, by the first word of their label.
QList<QMap<QString, QStringList>> tablesOf(const QString& markdown) {
    QList<QMap<QString, QStringList>> tables;
    for (const QString& sheet : markdown.split("\n---\n")) {
        auto& rows = tables.emplace_back();
        for (const QString& line :
             sheet.section("\n## 2", 0, 0).split('\n').filter(QRegularExpression("^\\| (\\d|input)"))) {
            const QStringList cells = line.chopped(2).split(" | ");
            rows[cells[0].section(' ', 1, 1)] += cells.mid(1);
        }
    }
    return tables;
}

} // namespace

class CourseTest : public QObject {
    Q_OBJECT

private slots:
    void checkFindsTheExamplesBug() {
        const QString dump = dataPath("../../docs/examples/buggy_bitonic.txt");
        const ProgramResult result =
            runSortscope({"check", "-a", "bitonic", "--block-size", "4", "--format", "json", dump});
        QCOMPARE(result.status, 1);
        const QJsonObject fault = jsonPrintedBy(result)["fault"].toObject();
        QCOMPARE(fault["kind"].toString(), "wrong-direction");
        QCOMPARE((QList<int>{fault["pass"].toInt(), fault["index"].toInt(), fault["block"].toInt(),
                             fault["thread"].toInt()}),
                 (QList<int>{4, 8, 1, 0}));
    }

    void checkSaysOnlyWhatTheRowsProve() {
        const QJsonArray cases = QJsonDocument::fromJson(fileBytes(dataPath("check/expected.json"))).array();
        QVERIFY(!cases.isEmpty());
        for (const auto& entry : cases) {
            const QJsonObject wanted = entry.toObject();
            const QStringList command = QStringList{"check", dataPath("check/" + wanted["file"].toString())} +
                                        wanted["args"].toVariant().toStringList();
            const ProgramResult text = runSortscope(command);
            const QJsonObject fault =
                jsonPrintedBy(runSortscope(command + QStringList{"--format", "json"}))["fault"].toObject();
            const QByteArray said = command[1].toUtf8() + '\n' + text.out + text.err;
            QVERIFY2(wanted["status"].toArray().contains(text.status), said);
            QVERIFY2(text.out.contains(wanted["says"].toString().toUtf8()), said);
            QVERIFY2(!wanted.contains("line") || fault["line"] == wanted["line"], said);
            if (wanted["no_thread"].toBool())
                QVERIFY2(fault["pass"].isNull() && fault["block"].isNull() && fault["thread"].isNull() &&
                             text.out.contains("cannot locate") && !text.out.contains("thread"),
                         said);
        }
    }

    void checkExitsAsAnAutograderExpects() {
        const auto statusOf = [](const QByteArray& dump, const QStringList& more = {}) {
            return runSortscope(QStringList{"check", "--values", "5 3 8 1", "-"} + more, dump).status;
        };
        QCOMPARE(statusOf("3 5 8 1\n3 1 8 5\n1 3 5 8\n", {"--strict"}), 0);
        QCOMPARE(statusOf("3 5 1 8\n3 1 5 8\n1 3 5 8\n"), 0);
        QCOMPARE(statusOf("3 5 1 8\n3 1 5 8\n1 3 5 8\n", {"--strict"}), 1);
        QCOMPARE(statusOf("3 5 8 1\n"), 1);
        QCOMPARE(statusOf("3 5 8\n"), 2);
        QCOMPARE(runSortscope({"check", "--values", "5 3"}).status, 2);
        QVERIFY(
            runSortscope({"check", "--values", "5 3", "--table", "-"}).out.endsWith("\n1,0,0,0,1,ascending,swap,0\n"));
    }

    void networksAreVerifiedAndConverted() {
        QCOMPARE(runSortscope({"network", "verify", "--one-based", "-"}, "1:2,2:3,1:2").status, 0);
        QCOMPARE(runSortscope({"network", "verify", "--wires", "4", "-"}, "0:1,1:2,0:1").status, 1);
        QCOMPARE(runSortscope({"network", "verify", "-"}, "0:1,1:x").status, 2);
        const ProgramResult failing = runSortscope({"network", "verify", "--format", "json", "-"}, "0:1,1:2");
        QCOMPARE(failing.status, 1);
        QCOMPARE(jsonPrintedBy(failing)["counterexample"].toObject()["input"].toArray(), (QJsonArray{1, 1, 0}));
        const ProgramResult converted =
            runSortscope({"network", "convert", "--to", "json", "-"}, "SWAP(0,1); SWAP(1,2);");
        QCOMPARE(jsonPrintedBy(converted)["nw"].toArray(), (QJsonArray{QJsonArray{0, 1}, QJsonArray{1, 2}}));
    }

    void theExportedFunctionCompilesAndSorts() {
        const QByteArray function =
            runSortscope({"network", "convert", "--to", "cuda", "-"}, "0:1,3:2,0:2,1:3,0:1,2:3").out;
        const QString program = folder_.filePath("sort4");
        const QByteArray main = R"(
            int main() {
                for (int bits = 0; bits < 256; ++bits) {
                    int k[4] = {bits & 3, bits >> 2 & 3, bits >> 4 & 3, bits >> 6};
                    const int sum = k[0] + k[1] + k[2] + k[3];
                    sortNetwork4(k);
                    if (k[0] > k[1] || k[1] > k[2] || k[2] > k[3] || k[0] + k[1] + k[2] + k[3] != sum)
                        return 1;
                }
            })";
        const ProgramResult compiled =
            runProcess("c++", {"-Wall", "-Werror", "-x", "c++", "-o", program, "-"}, function + main);
        if (compiled.status == -1)
            QSKIP("there is no compiler called c++");
        QVERIFY2(compiled.status == 0, compiled.err);
        QCOMPARE(runProcess(program, {}).status, 0);
    }

    void everyAnswerKeyAgreesWithTheTrace() {
        const QString path = folder_.filePath("exam.md");
        for (const AlgorithmInfo& algorithm : algorithms()) {
            const QStringList run = {"-a", QString::fromStdString(algorithm.name), "--backend", "cpu"};
            QCOMPARE(runSortscope(QStringList{"worksheet", "--variants", "3", "-n", "14", "-o", path} + run).status, 0);
            const auto sheets = tablesOf(fileBytes(path));
            const auto keys = tablesOf(fileBytes(folder_.filePath("exam-key.md")));
            QCOMPARE(keys.size(), 3);
            for (qsizetype variant = 0; variant < keys.size(); ++variant) {
                QCOMPARE(sheets[variant].keys(), keys[variant].keys());
                QVERIFY(keys[variant].size() > 1);
                const QStringList input = sheets[variant]["input"].mid(0, 14);
                const QJsonArray passes = jsonPrintedBy(runSortscope(
                    QStringList{"trace", "--format", "json", "--values", input.join(' ')} + run))["passes"]
                                              .toArray();
                for (const QString& label : keys[variant].keys()) {
                    QStringList traced;
                    for (const auto& key : passes[label.toInt()].toObject()["keys"].toArray())
                        traced.push_back(key.isNull() ? "pad" : QString::number(key.toInt()));
                    QCOMPARE(keys[variant][label], traced);
                    QCOMPARE(sheets[variant][label].join("").isEmpty(), label != "input");
                }
            }
        }
    }

    void worksheetsComeAsPdfAndLatex() {
        const QString title = "<b>&\"%_\\x{1}";
        const QString pdf = folder_.filePath("exam.pdf");
        const QString latex = folder_.filePath("key.tex");
        QCOMPARE(runSortscope({"worksheet", "--values", "52 17 83 40", "--variants", "2", "--title", title, "-o", pdf,
                               "--key", latex})
                     .status,
                 0);
        const QString text = runProcess("pdftotext", {"-layout", pdf, "-"}).out;
        QVERIFY2(text.contains(title + ", variant 2") && text.contains("strictly out of order"), qPrintable(text));
        QVERIFY(text.contains(QRegularExpression(R"(input\s+52\s+17\s+83\s+40)")));
        QVERIFY(!text.contains("Answer"));
        QVERIFY(fileBytes(latex).contains(
            R"(\cell{\textbf{17}} & \cell{\textbf{40}} & \cell{\textbf{52}} & \cell{\textbf{83}})"));
        QVERIFY(!fileBytes(latex).contains(title.toUtf8()));
    }

    void aWorksheetTakesSeveralAlgorithms() {
        const auto sheet = [](const QString& options) {
            return runSortscope(("worksheet -o - " + options).split(' '));
        };
        const QByteArray text =
            sheet("-a bitonic-tiled,radix -a merge --set radix=4 tile=8 --questions banks,scan,work-span").out;
        for (const char* part : {"Part C: Merge", "base 4", "tile of 8", "Bank conflicts", "Work and span"})
            QVERIFY2(text.contains(part), part);
        QVERIFY(!text.contains("Pass by pass"));
        QVERIFY(sheet("-a merge,radix --set tile=8").err.contains("tile"));
        QVERIFY(sheet("-a merge --questions banks").err.contains("merge"));
        QVERIFY(sheet("--questions bank").err.contains("banks"));
    }

    void aWorksheetThatFailsReplacesNothing() {
        const QString path = folder_.filePath("old.md");
        writeFile(path.toStdString(), "old");
        QCOMPARE(runSortscope({"worksheet", "-o", path, "--key", path}).status, 2);
        QCOMPARE(runSortscope({"worksheet", "-o", path, "--key", folder_.filePath("key.docx")}).status, 2);
        QCOMPARE(runSortscope({"worksheet", "-o", path, "--generate", "sorted"}).status, 2);
        QVERIFY(runSortscope({"worksheet", "-o", path, "--key", folder_.filePath("missing/key.md")}).status >= 2);
        QCOMPARE(fileBytes(path), "old");
    }

private:
    QTemporaryDir folder_;
};

SORTSCOPE_TEST(CourseTest)

} // namespace sortscope::test

#include "course_test.moc"
