#include "core/course/check/thread_table.h"
#include "core/files/output/trace.h"
#include "core/keys/words.h"
#include "tests/core/course/check/dumps.h"
#include "tests/support/program.h"

#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

#include <random>

namespace sortscope::test {
namespace {

const RunSpec fourKeys = specOf("bitonic", {50, 30, 10, 80});

QString refusalOf(const RunSpec& spec, const std::string& text) {
    try {
        return "accepted: " + QString::fromStdString(checkText(checked(spec, text), false));
    } catch (const InputError& error) {
        return error.what();
    }
}

} // namespace

class CheckDumpsTest : public QObject {
    Q_OBJECT

private slots:
    void readsRowsAsPeoplePrintThem_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<bool>("hasValues");
        const auto add = [](const char* name, const QByteArray& text, bool hasValues = false) {
            QTest::newRow(name) << text << hasValues;
        };
        add("plain", "50 30 10 80\n30 50 80 10\n30 10 80 50\n10 30 50 80\n");
        add("prefixes",
            "input: 50 30 10 80\nk=2 j=1: 30 50 80 10\nk=4 j=2:30 10 80 50\nk = 4, j = 1: 10, 30, 50, 80,\n");
        add("no colon", "pass 0 50 30 10 80\npass 1 30 50 80 10\npass 2 30 10 80 50\npass 3 10 30 50 80\n");
        add("headings and chatter",
            "Sorting 4 keys on GPU 0\n50 30 10 80\n\n--- k=2 j=1 ---\n30 50 80 10\nAfter pass 2:\n"
            "30 10 80 50\nResult\n10 30 50 80\nPASSED in 0.3 ms\n");
        add("NumPy, wrapped", "[[50 30\n  10 80]\n [30 50\n  80 10]\n [30 10\n  80 50]\n [10 30\n  50 80]]\n");
        add("one line of lists", "[[50, 30, 10, 80], [30, 50, 80, 10], [30, 10, 80, 50], [10, 30, 50, 80]]");
        add("CSV", "\xEF\xBB\xBFk,j,a0,a1,a2,a3\r\n0,0,50,30,10,80\r\n2,1,30,50,80,10\r\n4,2,30,10,80,50\r\n4,1,10,30,"
                   "50,80\r\n");
        add("pandas", ",0,1,2,3\n0,50,30,10,80\n1,30,50,80,10\n2,30,10,80,50\n3,10,30,50,80\n");
        add("pandas, no index", "0,1,2,3\n50,30,10,80\n30,50,80,10\n30,10,80,50\n10,30,50,80\n");
        add("a row of indices", "index: 0 1 2 3\n50 30 10 80\n30 50 80 10\n30 10 80 50\n10 30 50 80\n");
        add("R", "[1] 50 30 10 80\n[1] 30 50 80 10\n[1] 30 10 80 50\n[1] 10 30 50 80\n");
        add("R, wrapped", "[1] 50 30 10\n[4] 80\n[1] 30 50 80\n[4] 10\n[1] 30 10 80\n[4] 50\n[1] 10 30 50\n[4] 80\n");
        add("an R matrix",
            "     [,1] [,2] [,3] [,4]\n[1,] 50 30 10 80\n[2,] 30 50 80 10\n[3,] 30 10 80 50\n[4,] 10 30 50 80\n");
        add("a key to a line", "50\n30\n10\n80\n\n30\n50\n80\n10\n\n30\n10\n80\n50\n\n10\n30\n50\n80\n");
        add("a key to a line, under headings",
            "pass 0\n50\n30\n10\n80\npass 1\n30\n50\n80\n10\npass 2:\n30\n10\n80\n50\npass 3\n10\n30\n50\n80\n");
        add("wrapped", "in: 50 30\n10 80\nk=2 j=1: 30 50\n80 10\nk=4 j=2: 30 10\n80 50\nk=4 j=1: 10 30\n50 80\n");
        add("Markdown", "| pass | 0 | 1 | 2 | 3 |\n|--:|--:|--:|--:|--:|\n| 0 | 50 | 30 | 10 | 80 |\n| 1 | 30 | 50 | "
                        "80 | 10 |\n| 2 | 30 | 10 | 80 | 50 |\n| 3 | 10 | 30 | 50 | 80 |\n");
        add("a printed data frame",
            "    0   1   2   3\n0  50  30  10  80\n1  30  50  80  10\n2  30  10  80  50\n3  10  30  50  80\n");
        add("times", "12:00:01 50 30 10 80\n12:00:02 30 50 80 10\n12:00:02 30 10 80 50\n12:00:03 10 30 50 80\n");
        add("index and key", "0:50 1:30 2:10 3:80\n0:30 1:50 2:80 3:10\n0:30 1:10 2:80 3:50\n0:10 1:30 2:50 3:80\n");
        add("decimal commas", "50,0;30,0;10,0;80,0\n30,0;50,0;80,0;10,0\n30,0;10,0;80,0;50,0\n10,0;30,0;50,0;80,0\n");
        add("pairs",
            "50:0 30:1 10:2 80:3\n(30, 1) (50, 0) (80, 3) (10, 2)\n30/1 10/2 80/3 50/0\n10(2) 30(1) 50(0) 80(3)\n",
            true);
        add("rows of values",
            "keys: 50 30 10 80\nvals: 7 8 9 6\nkeys: 30 50 80 10\nvals: 8 7 6 9\nkeys: 30 10 80 50\n"
            "vals: 8 9 6 7\nkeys: 10 30 50 80 values: 9 8 7 6\n",
            true);
    }

    void readsRowsAsPeoplePrintThem() {
        QFETCH(QByteArray, text);
        QFETCH(bool, hasValues);
        for (const RunSpec& spec : {fourKeys, RunSpec{}}) {
            const CheckResult result = checked(spec, text.toStdString()).result;
            QCOMPARE(result.rightPasses, (std::vector<u32>{0, 1, 2, 3}));
            QCOMPARE(result.outcome, CheckOutcome::Match);
            QCOMPARE(result.valuesChecked, hasValues);
        }
    }

    void aLayoutThatIsNotReadIsNeverBlamed() {
        for (const char* text : {
                 "a[0] = 50\na[1] = 30\na[2] = 10\na[3] = 80\n\na[0] = 10\na[1] = 30\na[2] = 50\na[3] = 80\n",
                 "0 50\n1 30\n2 10\n3 80\n0 10\n1 30\n2 50\n3 80\n",
                 "0: 50\n1: 30\n2: 10\n3: 80\n\n0: 10\n1: 30\n2: 50\n3: 80\n",
                 "0 50\n1 30\n2 10\n3 80\n\n0 10\n1 30\n2 50\n3 80\n",
                 "50\n30\n10\n80\n10\n30\n50\n80\n",
                 "[50 30 ... 10 80]\n[10 30 ... 50 80]\n",
                 "50 30 10 80 0.5\n30 50 80 10 0.7\n10 30 50 80 0.6\n",
                 "9 50 30 10 80\n8 30 50 80 10\n7 10 30 50 80\n",
                 "1) 50 30 10 80\n2) 10 30 50 80\n",
                 "50 30 10 80\n10 30 50 80\n7 5 6 9\n5 6 7 9\n",
                 "50 30 10 80\n10 30 50 80\noriginal: 50 30 10 80\n",
                 "4\n50 30 10 80\n10 30 50 80\n",
                 "50 30 10 80\n0 1 2 3\n30 50 80 10\n1 0 3 2\n10 30 50 80\n2 1 0 3\n",
                 "50 30 10 80\n0 1 2 3\n\n30 50 80 10\n1 0 3 2\n\n10 30 50 80\n2 1 0 3\n",
                 "1 2 3 4\n3 1 4 2\n1 3 4 2\n1 2 4 3\n1 2 3 4\n",
                 "[np.int64(50), np.int64(30), np.int64(10), np.int64(80)]\n",
             }) {
            const QString said = refusalOf({}, text);
            QVERIFY2(!said.startsWith("accepted") || said.startsWith("accepted: Correct"), qPrintable(text + said));
        }
        for (const RunSpec& spec : {RunSpec{}, specOf("bitonic", {3, 1, 0, 2})})
            QVERIFY(checked(spec, "0,1,2,3\n3,1,0,2\n1,3,2,0\n1,0,2,3\n0,1,2,3\n").result.passes(true));
        QVERIFY(refusalOf({nullptr, "radix"}, "0.5 0.1 0.9 0.3\n0.9 0.1 0.5 0.3\n0.3 0.1 0.5 0.9\n0.1 0.3 0.5 0.9")
                    .contains(QRegularExpression("rounded|Correct")));
        QVERIFY(refusalOf({}, "0 1 2 3\n0 1 2 2\n0 1 2 2\n0 1 2 2\n").contains("may number the columns"));
        QVERIFY(refusalOf({}, "input: 0 1 2 3\n0 1 2 2\n0 1 2 2\n0 1 2 2\n").startsWith("accepted: Lost"));
    }

    void readsLettersAndWords() {
        const std::vector<std::string> letters = {"S", "O", "R", "T"};
        for (const RunSpec& spec : {RunSpec{}, RunSpec{std::make_shared<Dataset>(keysOfWords(letters))}}) {
            QVERIFY(checked(spec, "input: S O R T\npass 1: O S T R\npass 2: O R T S\npass 3: O R S T\n")
                        .result.passes(true));
            const Fault fault = faultIn(spec, "S O R T\nO S T R\nO R T T\nO R T T\n");
            QCOMPARE(fault.expected + fault.actual, "ST");
            QCOMPARE(fault.pass, 2U);
        }
        QVERIFY(
            checked({nullptr, "merge"}, "['pear', 'fig', 'apple']\n['fig', 'pear', 'apple']\n['apple', 'fig', 'pear']")
                .result.passes(true));
    }

    void readsIndices() {
        const RunSpec spec = specOf("bitonic-argsort", {50, 30, 10, 80});
        QVERIFY(checked(spec, "0 1 2 3\n1 0 3 2\n1 2 3 0\n2 1 0 3").result.passes(true));
        QVERIFY(checked(spec, "keys: 50 30 10 80\nidx: 1 0 3 2\nkeys: 50 30 10 80\nidx: 2 1 0 3").result.passes(false));
        QVERIFY(checked(specOf("bitonic-argsort", {2, 1, 0, 3}), "1 0 3 2\n1 2 3 0\n2 1 0 3", {.indicesOnly = true})
                    .result.passes(true));
        QCOMPARE(faultIn(spec, "0 1 2 3\n1 0 3 2\n1 2 3 3\n2 1 0 3").kind, FaultKind::LostKey);
    }

    void readsPaddingInAnyGuise() {
        const RunSpec spec = specOf("bitonic", {50, 30, 10});
        for (const char* pad : {"2147483647", "999", "inf", "_", "null", "50", ""}) {
            const QString text = QString("50 30 10 %1\n30 50 %1 10\n30 10 %1 50\n10 30 50 %1").arg(pad);
            QVERIFY2(checked(spec, text.toStdString()).result.passes(true), pad);
        }
        QVERIFY(checked(spec, "50 30 10\n30 50 999\n30 10 999\n10 30 50").result.passes(true));
        QVERIFY(checked({}, "50 30 10\n30 50 999 10\n30 10 999 50\n10 30 50 999").result.passes(true));
        for (const char* text : {"50 30 10\n30 50 10\n30 10 7\n10 30 7", "50 30 10\n30 50 10\n50 10 30\n10 50 30"})
            QVERIFY2(!refusalOf(spec, text).contains(QRegularExpression(R"(\bpad\b|thread)")),
                     qPrintable(refusalOf(spec, text)));
        QVERIFY(!checked(spec, "50 30 10 0\n30 50 10 0\n10 0 30 50\n0 10 30 50").result.passes(false));
    }

    void matchesRoundedFloatsAndExactIntegers() {
        RunSpec spec{keysOf<float>({0.123456F, -2.5F}), "merge"};
        QVERIFY(checked(spec, "0.12 -2.50\n-2.500000 1.2e-01").result.passes(true));
        QVERIFY(!checked(spec, "0.12 -2.50\n-2.50 0.13").result.passes(false));
        spec.data = keysOf<double>({1.001, 1.0});
        QVERIFY(refusalOf(spec, "1.00 1.00\n1.00 1.00").contains("print more digits"));
        spec.data = keysOf<std::int64_t>({9007199254740993, 9007199254740992});
        QVERIFY(checked(spec, "9007199254740992 9007199254740993").result.passes(true));
        QVERIFY(!checked(spec, "9007199254740992 9007199254740992").result.passes(false));
    }

    void refusesWhatItCannotRead() {
        QCOMPARE(refusalOf(fourKeys, "50 30 10 80\n30 x 80 10\n"), "dump.txt, line 2, column 4: \"x\" is not a number");
        QVERIFY(refusalOf(fourKeys, "50 30 10 80\nk=2 j=1: 30 50 80\n")
                    .contains("line 2, column 10: this row has 3 cells"));
        QVERIFY(refusalOf(fourKeys, "input: 50 30 10 80 0\n").contains("this row has 5 cells"));
        QVERIFY(refusalOf(fourKeys, "50:0 30:1 10 80:3\n").contains("only 3 of these 4 keys have a value"));
        QVERIFY(refusalOf(fourKeys, "Segmentation fault\n").contains("found no row"));
        QVERIFY(refusalOf({}, "input: 50 30 10 80k=2 j=1: 30 50 80 10k=4 j=2: 30 10 80 50k=4").contains("line break"));
        QVERIFY(refusalOf({}, "").contains("found no row"));
        QVERIFY(refusalOf(fourKeys, "{\"passes\": 3").contains("not a JSON trace"));
    }

    void readsOurOwnTraces() {
        const QTemporaryDir folder;
        int written = 0;
        for (const AlgorithmInfo& algorithm : algorithms()) {
            const RunSpec spec = smallSpec(algorithm.name, algorithm.exampleN - 3);
            BuiltInRun run(spec, backendUnderTest());
            for (const TraceFormat format :
                 {TraceFormat::Text, TraceFormat::Csv, TraceFormat::Json, TraceFormat::Npy}) {
                const std::string path = folder.filePath(QString::number(++written)).toStdString();
                OutputFile file(path);
                writeTrace(run, {.format = format}, file);
                file.commit();
                for (const RunSpec& given : {spec, RunSpec{nullptr, algorithm.name}}) {
                    const CheckedDump dump = checkDump(RawInput::file(path), given, backendUnderTest());
                    QVERIFY2(dump.result.passes(true) && dump.dump.skippedLines.empty(), checkText(dump, true).c_str());
                    QCOMPARE(dump.dump.rows.size(), run.outline()->passes.size());
                }
            }
        }
    }

    void damagedDumpsGetAVerdictOrARefusal() {
        std::mt19937 random(9);
        constexpr std::string_view alphabet = " \n:,;()[]/.-=019xe\"";
        for (const AlgorithmInfo& algorithm : algorithms()) {
            BuiltInRun run(smallSpec(algorithm.name, 13), backendUnderTest());
            const std::vector<Elements> rows = rowsOf(run);
            for (int round = 0; round < 100; ++round) {
                std::string text = printed(rows, round % 2 == 0);
                for (u32 edits = 1 + random() % 3; edits > 0; --edits)
                    text[random() % text.size()] = alphabet[random() % alphabet.size()];
                QVERIFY(!refusalOf(round % 3 == 0 ? RunSpec{nullptr, algorithm.name} : run.outline()->spec, text)
                             .isEmpty());
            }
        }
    }

    void writesTheThreadTable() {
        const QTemporaryDir folder;
        const auto tableOf = [&](const RunSpec& spec, u32 blockSize) {
            BuiltInRun run(spec, backendUnderTest());
            OutputFile file(folder.filePath("threads.csv").toStdString());
            writeThreadTable(run, blockSize, file);
            file.commit();
            return fileBytes(folder.filePath("threads.csv"));
        };
        QCOMPARE(tableOf(fourKeys, 1), "pass,block,thread,index_a,index_b,direction,action,step\n"
                                       "1,0,0,0,1,ascending,swap,0\n1,1,0,2,3,descending,swap,0\n"
                                       "2,0,0,0,2,ascending,keep,0\n2,1,0,1,3,ascending,swap,0\n"
                                       "3,0,0,0,1,ascending,swap,0\n3,1,0,2,3,ascending,swap,0\n");
        QVERIFY(tableOf(specOf("merge", {50, 30}), 0).endsWith("step\n1,0,0,1,0,,move,0\n1,0,0,0,1,,move,0\n"));
        for (const AlgorithmInfo& algorithm : algorithms())
            QVERIFY(tableOf(smallSpec(algorithm.name, algorithm.exampleN), 0).count('\n') > 10);
    }
};

SORTSCOPE_TEST(CheckDumpsTest)

} // namespace sortscope::test

#include "check_dumps_test.moc"
