#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

namespace sortscope::test {

class WriteGuardTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;

    /// A shell script in the scratch folder, in which `s` is sortscope on the CPU.
    ProgramResult shell(const QString& script) const {
        return runProcess(
            "bash", {"-c", R"(cd "$1"; s() { "$0" "$@" --backend cpu; }; )" + script, programPath(), folder_->path()});
    }

    QMap<QString, QByteArray> contents() const {
        QMap<QString, QByteArray> files;
        for (const QFileInfo& file : QDir(folder_->path()).entryInfoList(QDir::Files | QDir::Hidden)) {
            if (QFile bytes(file.filePath()); bytes.open(QIODevice::ReadOnly))
                files[file.fileName()] = bytes.readAll();
        }
        return files;
    }

private slots:
    void init() { folder_.emplace(); }

    void noCommandReplacesWhatItReads_data() {
        QTest::addColumn<QString>("command");
        for (const char* command :
             {"s check dump.txt --table dump.txt", "s check -i p1.txt --table ./p1.txt",
              "s check - --table dump.txt <dump.txt", "s worksheet -i keys.md -o keys.md",
              "s worksheet -i keys.md -o exam.md --key keys.md", "s worksheet -i exam-key.md -o exam.md",
              "s export -i p1.txt -o p%d.txt", "s export -i p1.txt -o ./p1.txt", "s export -i p1.txt -o link.txt",
              "s export -i keys.svg -o keys.svg", "s export -a merge -i p3.txt -o p%d.txt",
              "s export --network net.json --values '2 1' -o net.json",
              "s export --lesson a.sortscope --descending -o a.sortscope",
              "\"$0\" network convert net.json --to json -o net.json"})
            QTest::newRow(command) << command;
    }

    void noCommandReplacesWhatItReads() {
        QFETCH(QString, command);
        QCOMPARE(shell("echo 4 3 2 1 | tee p1.txt p2.txt p3.txt keys.md keys.svg >exam-key.md; ln -s p1.txt link.txt;"
                       "printf '2 1\\n1 2\\n' >dump.txt; echo '[[0,1]]' >net.json; s export -i p1.txt -o a.sortscope")
                     .status,
                 0);
        const auto before = contents();
        const auto result = shell(command);
        QVERIFY2(result.status == 2 && result.err.contains("also the input"), result.err);
        QCOMPARE(contents(), before);
    }

    void filesThatBelongTogetherComeTogether_data() {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("failing");
        QTest::newRow("the exam fails")
            << "s worksheet -o exam.md"
            << "ln -sf /dev/full full.md; s worksheet --seed 2 -o full.md --key exam-key.md; r=$?; rm full.md; exit $r";
        QTest::newRow("the key fails") << "s worksheet -o exam.md"
                                       << "s worksheet --seed 2 -o exam.md --key no/key.md";
        QTest::newRow("both are one file") << "s worksheet -o exam.md; ln -s exam.md same.md"
                                           << "s worksheet --seed 2 -o exam.md --key same.md";
        QTest::newRow("a late frame fails") << "s export --values '4 3 2 1' -o p%d.svg; rm p3.svg; mkdir p3.svg"
                                            << "s export --values '8 7 6 5' -o p%d.svg";
        QTest::newRow("a file grows too large")
            << "s export --values '4 3 2 1' -o p%d.json"
            << "trap '' XFSZ; ulimit -f 2; s export --generate random -n 64 -a merge-path --grain step -o p%d.json";
        QTest::newRow("some passes of a longer series") << "s export --values '4 3 2 1' -o p%d.txt"
                                                        << "s export --values '8 7 6 5' --passes 0-1 -o p%d.txt";
    }

    void filesThatBelongTogetherComeTogether() {
        QFETCH(QString, first);
        QFETCH(QString, failing);
        QCOMPARE(shell(first).status, 0);
        const auto before = contents();
        QVERIFY(shell(failing).status >= 2);
        QCOMPARE(contents(), before);
    }

    void aShorterExportTakesThePlaceOfALongerOne() {
        for (const QString extension : {"txt", "png"}) {
            folder_.emplace();
            const auto result =
                shell(QString("echo mine | tee p2024.E >p04.E; s export --values '8 7 6 5 4 3 2 1' -o p%d.E;"
                              "s export --values '2 1' -o p%d.E")
                          .replace("E", extension));
            QVERIFY2(result.status == 0 && result.err.contains("removed"), result.err);
            QCOMPARE(contents().keys().join(' '), QString("p0.E p04.E p1.E p2024.E").replace("E", extension));
        }
    }

    void aSeriesMayBeBuiltInPieces() {
        const QString run = "s export --values '4 3 2 1' -o p%d.txt ";
        QCOMPARE(shell(run + "--passes 0-1 && " + run + "--passes 2-3 && " + run + "--pass 1").status, 0);
        QCOMPARE(contents().size(), 4);
    }

    void moreFilesThanMayBeOpenAtFirst() {
        QCOMPARE(shell("ulimit -Sn 64; s export -a odd-even --generate small -n 100 -o p%d.txt").status, 0);
        QCOMPARE(contents().size(), 101);
    }

    void namesAreJustNames() {
        for (const QString name : {"100%done.png", "my%data.txt", ":a.txt", ":b.svg", ":c.sortscope", "50%s %1.csv"}) {
            const auto result = shell("s export --values '2 1' -o '" + name + "'");
            QVERIFY2(result.status == 0 && contents().contains(name), qPrintable(name + result.err));
        }
        QCOMPARE(contents().size(), 6);
    }

    void aNetworkThatDoesNotSortFailsAndIsNotCalledBest() {
        const auto result = shell("echo '[[0,1],[1,2]]' >net.json; s sort --network net.json --values '3 2 1'");
        QVERIFY2(result.status == 1 && result.out.isEmpty() && result.err.contains("2 before 1"), result.err);
        QCOMPARE(shell("s sort --network net.json --values '3 1 2'").out, "1\n2\n3\n");
        const auto sheet = shell("echo '[[0,1],[2,3],[1,2]]' >four.json; s worksheet --network four.json -o -");
        QVERIFY2(sheet.status == 0 && !sheet.out.toLower().contains("known"), sheet.out + sheet.err);
    }
};

SORTSCOPE_TEST(WriteGuardTest)

} // namespace sortscope::test

#include "write_guard_test.moc"
