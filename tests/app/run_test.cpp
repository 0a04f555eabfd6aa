#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

namespace sortscope::test {

class RunTest : public QObject {
    Q_OBJECT

    QString write(const QString& name, const QByteArray& bytes) const {
        QFile file(folder_.filePath(name));
        QFileInfo(file).dir().mkpath(".");
        return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() ? file.fileName() : "";
    }

    static QJsonObject reportOf(const QStringList& arguments) {
        return QJsonDocument::fromJson(runSortscope(QStringList{"run", "--format", "json"} + arguments).out).object();
    }

    static void addPrograms(const QString& folder) {
        QTest::addColumn<QString>("path");
        for (const QFileInfo& file : QDir(dataPath(folder)).entryInfoList({"*.cu"}))
            QTest::newRow(qPrintable(file.fileName())) << file.filePath();
    }

    QTemporaryDir folder_;

private slots:
    void findsWhatTheFirstLineExpects_data() { addPrograms("programs"); }

    void findsWhatTheFirstLineExpects() {
        QFETCH(QString, path);
        const QStringList lines = QString(fileBytes(path)).split('\n');
        const QString expected = lines.front().section(' ', -1);
        const ProgramResult result = runSortscope({"run", path, "--format", "json"});
        const QJsonObject report = QJsonDocument::fromJson(result.out).object();
        const QJsonArray findings = report["findings"].toArray();
        QCOMPARE(result.status, expected == "clean" ? 0 : 1);
        QCOMPARE(report["ok"].toBool(), expected == "clean");
        QCOMPARE(findings.size(), expected == "clean" ? 0 : 1);
        if (expected == "clean") {
            QCOMPARE(report["output"].toString(), fileBytes(path.chopped(2) + "out"));
            return;
        }
        QCOMPARE(findings[0].toObject()["kind"].toString(), expected);
        QCOMPARE(findings[0].toObject()["file"].toString(), path);
        QVERIFY(lines.filter("// fault").isEmpty() ||
                lines[findings[0].toObject()["line"].toInt() - 1].endsWith("// fault"));
        if (expected.startsWith("race"))
            QVERIFY(findings[0].toObject()["message"].toString().contains("It matters"));
    }

    void printsWhatAGpuPrinted_data() { addPrograms("programs/features"); }

    void printsWhatAGpuPrinted() {
        QFETCH(QString, path);
        for (const char* order : {"forward", "reverse", "lockstep", "by-block"}) {
            const QJsonObject report = reportOf({path, "--order", order});
            QVERIFY2(report["ok"].toBool() && report["findings"].toArray().isEmpty(), QJsonDocument(report).toJson());
            QCOMPARE(report["output"].toString(), fileBytes(path.chopped(2) + "out"));
        }
    }

    void countsTheWavefrontsThatAGpuDid() {
        const QJsonArray patterns = QJsonDocument::fromJson(fileBytes(dataPath("wavefronts.json"))).array();
        QVERIFY(patterns.size() > 60);
        QString source;
        QString launches;
        for (qsizetype index = 0; index < patterns.size(); ++index) {
            const QJsonObject pattern = patterns[index].toObject();
            const int bytes = pattern["bytes"].toInt();
            source +=
                QString("__global__ void k%1() { __shared__ %2 s[2048]; const int cells[] = {%3}; const int c = "
                        "cells[threadIdx.x]; %2 v = {};\n"
                        "if (c >= 0) s[c] = v;\n__syncthreads(); if (c >= 0) v = s[c]; }\n")
                    .arg(index)
                    .arg(bytes == 4   ? "int"
                         : bytes == 8 ? "double"
                                      : "int4",
                         QJsonDocument(pattern["cells"].toArray()).toJson(QJsonDocument::Compact).sliced(1).chopped(1));
            launches += QString("k%1<<<1, 32>>>();").arg(index);
        }
        const QJsonArray lines =
            reportOf({write("banks.cu", (source + "int main() {" + launches + "}").toUtf8())})["lines"].toArray();
        QCOMPARE(lines.size(), 2 * patterns.size());
        for (qsizetype index = 0; index < lines.size(); ++index)
            QCOMPARE(lines[index].toObject()["wavefronts"],
                     patterns[index / 2].toObject()[index % 2 == 0 ? "store" : "load"]);
    }

    void countsSectorsByRequest() {
        const QJsonArray lines =
            reportOf(
                {write("sectors.cu", "__global__ void k(int* a) { const int t = threadIdx.x;\n"
                                     "a[t] = 0;\n"
                                     "a[100 + t] = 0;\n"
                                     "a[512 + 8 * t] = 0;\n"
                                     "((int4*)a)[512 + t] = {};\n"
                                     "for (int i = 0; i < 3; ++i) a[t] += 1;\n"
                                     "} int main() { int* a; cudaMalloc(&a, 1 << 14); k<<<1, 64>>>(a); }")})["lines"]
                .toArray();
        QList<QList<int>> costs;
        for (const QJsonValue line : lines)
            costs.push_back(
                {line["line"].toInt(), line["loads"].toInt(), line["stores"].toInt(), line["sectors"].toInt()});
        QCOMPARE(costs,
                 (QList<QList<int>>{{2, 0, 64, 8}, {3, 0, 64, 10}, {4, 0, 64, 64}, {5, 0, 64, 32}, {6, 192, 192, 48}}));
    }

    void buildsSeveralFilesAsWindowsSavesThem() {
        write("my project/Include/Sizes.h", "\xEF\xBB\xBF#pragma once\r\n// caf\xE9\r\n#define THREADS (2 * HALF)\r\n");
        const QString wide = "#include \"stdafx.h\"\r\n#include <thrust/sort.h>\r\n#include \"sizes.h\"\r\n__global__ "
                             "void k(int* a) {\r\n"
                             "a[threadIdx.x] = 1;\r\n}\r\nextern \"C\" void start() { int* a; cudaMalloc(&a, 12); k << "
                             "<1, THREADS >> > (a); }\r\n";
        const QString kernel =
            write("my project/kernel.CU",
                  "\xFF\xFE" + QByteArray(reinterpret_cast<const char*>(wide.utf16()), 2 * wide.size()));
        const QString helper = write("my project/helper.c", "int twice(int n) { return 2 * n; }");
        const QString main =
            write("my project/main.cpp",
                  "#include <conio.h>\n#include <iostream>\n#include \"Include\\Sizes.h\"\nextern \"C\" void start();\n"
                  "extern \"C\" int twice(int);\nvoid main(int, char** words) { int n; std::cin >> n; start();\n"
                  "if (n < 0) goto Error; int m = twice(n); std::unique_ptr<int>();\n"
                  "std::cout << words[1] << words[2] << m; Error: _getch(); exit(3); }");
        const ProgramResult result =
            runSortscope({"run", main, kernel, helper, "-I" + folder_.filePath("my project/Include"), "-D", "HALF=2",
                          "--", "--set", "-x"},
                         "21");
        QVERIFY2(result.out.startsWith("--set-x42\n" + kernel.toUtf8() + ":5: error: Thread 3 writes a[3]"),
                 result.out + result.err);
        QVERIFY(result.out.contains("status 3"));
        QCOMPARE(result.status, 1);
    }

    void refusesOnTheUsersOwnLine_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("says");
        const auto add = [](const char* name, const char* secondLine, const char* says) {
            QTest::newRow(name) << QString("#include <algorithm>\n%1\nint main() {}\n").arg(secondLine)
                                << QString(says);
        };
        add("a typing error", "__global__ void k(int* a) { a[threadidx.x] = 0; }", "threadIdx");
        add("in a launch", "__global__ void k(int*) {} void f() { k<<<1, 2>>>(1.5); }", "no matching function");
        add("deep in a library", "struct S {}; void f(S* s) { std::sort(s, s + 2); }", "invalid operands");
        add("a missing header", "#include \"book.h\"", "-I");
        add("a missing file", "void elsewhere(int); void f() { elsewhere(1); }", "elsewhere(int) is declared");
        add("a kernel is called", "__global__ void k() {} void f() { k(); }", "k<<<blocks, threads>>>");
        add("inline PTX",
            "__device__ int f() { int r; asm volatile(\"mov.u32 %0, %%laneid;\" : \"=r\"(r)); return r; }",
            "sortscope record");
        add("Thrust", "void f(int* a) { thrust::sort(a, a + 2); }\n#include <thrust/sort.h>", "Thrust, which");
        add("CUB", "__global__ void k() { using S = cub::BlockScan<int, 32>; }\n#include <cub/cub.cuh>", "CUB, which");
    }

    void refusesOnTheUsersOwnLine() {
        QFETCH(QString, source);
        QFETCH(QString, says);
        const QString path = write("wrong.cu", source.toUtf8());
        const ProgramResult result = runSortscope({"run", path});
        QCOMPARE(result.status, 2);
        QVERIFY2(result.err.startsWith(path.toUtf8() + ":2:") && result.err.contains(says.toUtf8()) &&
                     result.err.contains(source.section('\n', 1, 1).toUtf8()),
                 result.err);
    }

    void givesNoTimeOfTheCpuForAGpus() {
        const QJsonObject report = reportOf({write(
            "timed.cu", "int main() { cudaEvent_t a, b; cudaEventCreate(&a); cudaEventCreate(&b); float ms = 5;\n"
                        "cudaEventElapsedTime(&ms, a, b); printf(\"%g\", ms); }")});
        QCOMPARE(report["output"].toString(), "0");
        QVERIFY(report["notices"].toArray()[0].toString().contains("not GPU times"));
        QVERIFY(reportOf({write("timed.cu", "int main() { return clock() < 0; }")})["notices"]
                    .toArray()[0]
                    .toString()
                    .contains("not GPU times"));
    }

    void checksWhatIsTooLargeToLog() {
        const QJsonObject report = reportOf(
            {write("large.cu", "__global__ void k(int* a, int by) { a[blockIdx.x * 256 + threadIdx.x + by] = by; }\n"
                               "int main() { int* a; cudaMalloc(&a, 4 << 20);\n"
                               "for (int by : {0, 0, 0, 1}) k<<<4096, 256>>>(a, by); }")});
        QVERIFY(report["notices"].toArray()[0].toString().contains("too large to log"));
        QCOMPARE(report["findings"].toArray()[0].toObject()["launch"].toInt(), 4);
        QCOMPARE(report["lines"].toArray()[0].toObject()["stores"].toInt(), (4 << 20) - 1);
    }
};

SORTSCOPE_TEST(RunTest)

} // namespace sortscope::test

#include "run_test.moc"
