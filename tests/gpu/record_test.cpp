#include "core/files/lesson/lesson.h"
#include "tests/support/harness.h"
#include "tests/support/printed_sort.h"
#include "tests/support/program.h"

#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <csignal>

using namespace sortscope;

/// `sortscope record` on real programs. It needs nvcc, and for some of them PyTorch and CuPy.
class RecordTest : public QObject {
    Q_OBJECT

    std::shared_ptr<Backend> gpu_ = test::requireGpu();
    QTemporaryDir folder_;

    QString output() const { return folder_.filePath("sort.sortscope"); }

    QStringList commandOf(const QString& words) const {
        return (words.startsWith("torch") || words.startsWith("cupy")
                    ? QStringList{"python3", test::dataPath("record/sorts.py")}
                    : QStringList{folder_.filePath("sorts")}) +
               words.split(' ');
    }

    test::ProgramResult record(const QStringList& command, const QStringList& options = {}) const {
        QFile::remove(output());
        return test::runSortscope(QStringList{"record", "-o", output()} + options + QStringList{"--"} + command);
    }

    std::shared_ptr<const ProgramRecording> saved() const {
        return readLesson(RawInput::memory(test::fileBytes(output()).toStdString(), "lesson")).run().recording->program;
    }

    void checkCase() const {
        QFETCH(QString, words);
        const test::ProgramResult result = record(commandOf(words));
        QVERIFY2(result.status == 0, result.err);
        QCOMPARE(test::differenceFromPrinted(saved(), result.out), "");
        QCOMPARE(QString::fromUtf8(keyTypeName(saved()->sorts[saved()->shownSort].field.type)),
                 words.section(' ', 1, 1));
    }

    static void addCases(const QStringList& cases) {
        QTest::addColumn<QString>("words");
        for (const QString& words : cases)
            QTest::newRow(qPrintable(words)) << words;
    }

private slots:
    void initTestCase() {
        const test::ProgramResult built = test::runProcess(
            "nvcc", {"-arch=native", "-O2", test::dataPath("record/sorts.cu"), "-o", folder_.filePath("sorts")});
        QVERIFY2(built.status == 0, built.err);
    }

    void followsThrustAndOwnKernels_data() {
        QStringList cases = {"merge int32 30000",    "descending float32 6000", "digit int32 9000",
                             "by-key float32 20000", "pairs float32 3000",      "made int32 6000",
                             "coded float32 24",     "two float64 100",         "managed int32 16",
                             "async int32 16",       "graph int32 16"};
        for (const KeyType type : keyTypes())
            cases << QString("radix %1 20001").arg(QString::fromUtf8(keyTypeName(type)));
        addCases(cases);
    }
    void followsThrustAndOwnKernels() { checkCase(); }

    void followsPython_data() {
        addCases({"torch float32 100", "torch int64 30000", "torch-descending float64 6000", "torch-train float32 5000",
                  "cupy float32 10000", "cupy-argsort int32 9000"});
    }
    void followsPython() {
        QFETCH(QString, words);
        const QString module = words.startsWith("torch") ? "torch" : "cupy";
        if (test::runProcess("python3",
                             {"-c", "import importlib.util as u, sys; sys.exit(not u.find_spec('" + module + "'))"})
                .status != 0)
            QSKIP("python3 lacks that package");
        checkCase();
    }

    void theProgramBehavesAsWithoutIt() {
        for (const char* words : {"plain int32 16", "fault int32 16", "no-sort int32 100"}) {
            const QStringList command = commandOf(words);
            const test::ProgramResult plain = test::runProcess(command.front(), command.mid(1));
            const test::ProgramResult watched = record(command);
            QCOMPARE(watched.out, plain.out);
            QCOMPARE(watched.status, QFile::exists(output()) ? plain.status : 1);
        }
        QCOMPARE(record(commandOf("no-sort int32 100"), {"--kernel", "scatter"}).status, 0);
        QCOMPARE(saved()->capture->launches.size(), 1U);
        QVERIFY(record({"true"}).err.contains("did not start CUDA"));
        QCOMPARE(record({"sh", "-c", "exit 42"}).status, 42);
        QVERIFY(record({"no-such-program"}).err.contains("cannot start"));
    }

    void aCrashKeepsTheLaunchesSoFar() {
        for (const auto& [name, signal] : {std::pair("crash", SIGSEGV), std::pair("interrupt", SIGINT)}) {
            QFile::remove(output());
            QProcess process;
            process.start(test::programPath(),
                          QStringList{"record", "-o", output(), "--"} + commandOf(name + QString(" int32 16")));
            QVERIFY(process.waitForFinished());
            QCOMPARE(process.exitStatus(), QProcess::CrashExit);
            QCOMPARE(process.exitCode(), signal);
            QCOMPARE(saved()->capture->launches.size(), 4U);
        }
    }

    void aSignalToTheRecorderGoesToTheProgram() {
        QFile::remove(output());
        QProcess process;
        process.start(test::programPath(), QStringList{"record", "-o", output(), "--", "sh", "-c",
                                                       "\"$@\" >/dev/null; echo; exec sleep 60", "sh"} +
                                               commandOf("plain int32 16"));
        QVERIFY(process.waitForReadyRead());
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), SIGTERM);
        QCOMPARE(saved()->capture->launches.size(), 16U);
    }
};

SORTSCOPE_TEST(RecordTest)
#include "record_test.moc"
