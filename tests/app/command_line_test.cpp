#include "core/sorts/algorithms/catalog.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

namespace sortscope::test {
namespace {

ProgramResult runLine(const QString& line, const QByteArray& input = {}) {
    return runSortscope(QProcess::splitCommand(line), input);
}

QByteArray wordsOf(const QString& line) {
    return runLine(line).out.simplified();
}

} // namespace

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void mergeTracesMatchByteForByte() {
        const QFileInfoList inputs = QDir(dataPath("dump")).entryInfoList({"*.in"});
        QVERIFY(!inputs.isEmpty());
        for (const QFileInfo& input : inputs) {
            const ProgramResult result = runSortscope({"trace", "-a", "merge", "-i", input.filePath()});
            QCOMPARE(result.status, 0);
            QCOMPARE(result.out, fileBytes(input.filePath().chopped(2) + "out"));
        }
    }

    void cellsWidenToTheWidest() {
        QCOMPARE(runLine("trace -a merge --values \"7 -100 5\" --passes 1").out, " -100       7 ||    5\n"
                                                                                 " ------------    ----\n");
    }

    void networksMarkTheirPairsAndPadding() {
        QCOMPARE(runLine("trace -a bitonic --values \"5 3 8\" --passes 1-1").out, "  3     5 ||  .     8\n"
                                                                                  " --------    --------\n"
                                                                                  " pairs 0:1* 3:2*\n");
    }

    void sortPrintsKeysOrOrigins() {
        QCOMPARE(runLine("sort --values \"-12 70 -3\"").out, "-12\n-3\n70\n");
        QCOMPARE(wordsOf("sort -a merge --values \"3 7 9 8 9\" --origins"), "0 1 3 2 4");
        QCOMPARE(wordsOf("sort --values \"5 nan 1 -nan 2\" --descending"), "5 2 1 nan nan");
        QCOMPARE(wordsOf("sort -a merge --values \"0.0 -0.0 0.0\""), "0 -0 0");
        QCOMPARE(wordsOf("sort --values \"9007199254740993 9007199254740992\""), "9007199254740992 9007199254740993");
        QCOMPARE(wordsOf("sort -a bitonic-tiled --set tile=4 fuse=auto --generate reversed -n 2^3"), "1 2 3 4 5 6 7 8");
        QCOMPARE(runLine("sort -i - --label name", "name;mm\n=A;2,5\nB;1\n").out, "1\tB\n2.5\t'=A\n");
        const ProgramResult empty = runLine("sort -i -");
        QVERIFY(empty.status == 0 && empty.out.isEmpty());
    }

    void whatWasTakenIsReported() {
        QCOMPARE(runLine("sort --backend cpu -i -", "x\n2\n1\n").err,
                 "sortscope: standard input: took 2 rows of column 1 \"x\", from line 2\n");
        QCOMPARE(runLine("sort --backend cpu -i -", "2 1").err, "sortscope: standard input: took a list of 2 keys\n");
    }

    void sortTakesTheUsersNetwork() {
        const QStringList run = {"sort", "--network", dataPath("network/three.json"), "--values"};
        QCOMPARE(runSortscope(run + QStringList{"3 2 1"}).out, "1\n2\n3\n");
        QCOMPARE(runSortscope(run + QStringList{"4 3 2 1"}).status, 2);
    }

    void listHasEveryAlgorithm() {
        const QJsonArray listed = QJsonDocument::fromJson(runLine("list --format json").out).array();
        const QByteArray text = runLine("list").out;
        QCOMPARE(listed.size(), std::ssize(algorithms()));
        for (qsizetype index = 0; index < listed.size(); ++index) {
            const AlgorithmInfo& algorithm = algorithms()[index];
            QCOMPARE(listed[index]["name"].toString().toStdString(), algorithm.name);
            QCOMPARE(listed[index]["stable"], QJsonValue(algorithm.stable));
            QCOMPARE(listed[index]["max_n"].toInteger(), algorithm.maxN);
            QVERIFY(text.contains(algorithm.name.c_str()));
        }
    }

    void aCpuRunIsNeverCalledAGpuRun() {
        const QJsonValue cuda = QJsonDocument::fromJson(runLine("devices --format json").out).array().at(0);
        QCOMPARE(cuda["name"].toString(), "cuda");
        const bool available = cuda["available"].toBool();
        const ProgramResult automatic = runLine("trace --format json --values 1");
        QCOMPARE(QJsonDocument::fromJson(automatic.out)["backend"].toString(), available ? "cuda" : "cpu");
        QCOMPARE(automatic.err.contains("running on the CPU"), !available);
        const ProgramResult forced = runLine("sort --backend cuda --values 1");
        QCOMPARE(forced.status, available ? 0 : 3);
        QVERIFY(forced.err.contains(cuda["reason"].toString().toUtf8()));
        for (const char* small : {"sort --backend cpu --values 1", "sort --values 1", "trace --values 1"})
            QCOMPARE(runLine(small).err, "");
        QCOMPARE(runLine("sort -a radix --generate equal -n 2^21").err.contains("running on the CPU"), !available);
    }

    void badUsageIsStatus2AndNamesTheCause() {
        const std::pair<const char*, const char*> cases[] = {
            {"sort --values \"1 x 3\"", "line 1, column 3: \"x\""},
            {"sort", "no input"},
            {"sort --values 1 --generate small", "one way only"},
            {"sort --values 1 -n 4", "-n goes with --generate"},
            {"sort --values 1 -a bogo", "bitonic-tiled"},
            {"sort --values 1 --type int7", "uint64"},
            {"sort --values 1 --backend tpu", "tpu"},
            {"sort --values 1 --frobnicate", "--frobnicate"},
            {"sort --values 1 --set tile=4", "no setting \"tile\""},
            {"sort --values 1 -a merge-path --set tile=3", "tile"},
            {"sort --values 1 -a merge-path --set tile", "NAME=VALUE"},
            {"sort --values 1 --memory lots", "--memory"},
            {"sort -i no-such-file.txt", "no-such-file.txt"},
            {"sort --generate spiral", "organ-pipe"},
            {"sort --generate small -n -1", "-n"},
            {"sort --generate small -n 2^40", "268435456"},
            {"sort --generate small -n 65537 -a odd-even", "65536"},
            {"--descending sort --values 1", "after the subcommand"},
            {"trace --values \"2 1\" --passes 0-9", "from 0 to 1"},
            {"trace --values \"2 1\" --passes 1-0", "--passes"},
            {"trace --values \"2 1\" --labels --format csv", "--label"},
            {"trace --generate small -n 1e5 --grain step", "16384"},
            {"trace --generate small -n 300 --format markdown", "CSV"},
            {"trace --generate small -n 65536 -a odd-even", "too many"},
            {"srot", "srot"}};
        for (const auto& [line, cause] : cases) {
            const ProgramResult result = runLine(line);
            QVERIFY2(result.status == 2 && result.out.isEmpty() && result.err.contains(cause),
                     line + (": " + result.err));
        }
    }

    void numberedDataFilesHoldAPassEach() {
        const QTemporaryDir folder;
        QCOMPARE(runSortscope({"export", "--values", "2 1", "-o", folder.filePath("p%02d.csv")}).status, 0);
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), (QStringList{"p00.csv", "p01.csv"}));
        QCOMPARE(fileBytes(folder.filePath("p01.csv")), "pass,label,0,1\n1,\"size 2, stride 1\",1,2\n");
    }

    void helpAndVersion() {
        const ProgramResult help = runLine("trace --help");
        QVERIFY(help.status == 0 && help.out.contains("--grain") && help.out.contains("--generate"));
        QVERIFY(runLine("--version").out.startsWith("sortscope 0."));
    }

#ifdef Q_OS_LINUX
    void theWindowWithoutADisplaySaysSo() {
        const ProgramResult result = runLine("--values 1");
        QVERIFY2(result.status == 3 && result.err.contains("no display"), result.err);
    }

    void aFullDiskIsStatus3() {
        for (const char* command : {"list", "sort --values 1", "trace --generate small -n 1e4"}) {
            const ProgramResult result =
                runProcess("sh", {"-c", QString("\"$0\" %1 >/dev/full").arg(command), programPath()});
            QVERIFY2(result.status == 3 && result.err.contains("cannot write standard output"), result.err);
        }
    }

    void aClosedPipeEndsItQuietly() {
        const QString script =
            R"(env --default-signal=PIPE "$0" trace --backend cpu --generate small -n 1e5 | head -c 3)";
        const ProgramResult result = runProcess("sh", {"-c", script, programPath()});
        QCOMPARE(result.out, " --");
        QCOMPARE(result.err, "");
    }

    void aFailedOrKilledExportLeavesTheOldFile() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("trace.csv");
        QCOMPARE(runSortscope({"export", "--values", "2 1", "-o", path}).status, 0);
        const QByteArray before = fileBytes(path);
        // Past the size limit a write fails where the signal is ignored, and kills where it is not.
        for (const QString trap : {"trap '' XFSZ;", ""}) {
            const QString script =
                trap + R"(ulimit -c 0; ulimit -f 1; exec "$0" export --generate small -n 32 -o "$1")";
            const ProgramResult result = runProcess("sh", {"-c", script, programPath(), path});
            QCOMPARE(result.status, trap.isEmpty() ? -1 : 3);
            QVERIFY2(trap.isEmpty() || result.err.contains("too large"), result.err);
            QCOMPARE(fileBytes(path), before);
        }
    }
#endif
};

SORTSCOPE_TEST(CommandLineTest)

} // namespace sortscope::test

#include "command_line_test.moc"
