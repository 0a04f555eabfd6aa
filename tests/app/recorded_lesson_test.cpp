#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

namespace sortscope::test {

class RecordedLessonTest : public QObject {
    Q_OBJECT

    QString at(const QString& name) const { return folder_.filePath(name); }

    QString write(const QString& name, const QByteArray& bytes) const {
        QFile file(at(name));
        QFileInfo(file).dir().mkpath(".");
        return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() ? file.fileName() : "";
    }

    QString record(const QString& source) const {
        QString path = at(QFileInfo(source).baseName() + ".sortscope");
        if (!QFile::exists(path))
            runSortscope({"run", source, "-o", path});
        return path;
    }

    QString lesson(const QString& name) const { return record(dataPath("programs/" + name + ".cu")); }

    static QJsonObject jsonOf(const QStringList& arguments) {
        return QJsonDocument::fromJson(runSortscope(arguments + QStringList{"--format", "json"}).out).object();
    }

    /// A listing of 16 keys, with one edit.
    QString listing(const QString& name, const QString& algorithm, const QByteArray& from = {},
                    const QByteArray& to = {}) const {
        runSortscope({"export", "-a", algorithm, "--generate", "small", "-n", "16", "-o", at(name)});
        QByteArray source = fileBytes(at(name));
        return record(write(name, from.isEmpty() ? source : source.replace(from, to)));
    }

    QTemporaryDir folder_;

private slots:
    void aNameThatWillNotDoIsRefusedBeforeTheProgramRuns() {
        const QString source = write("hello.cu", "#include <cstdio>\nint main() { puts(\"ran\"); }\n");
        QFile::link(source, at("link.sortscope"));
        for (const QString& path : {source, at("out.txt"), at("link.sortscope"), at("missing/out.sortscope")}) {
            const ProgramResult result = runSortscope({"run", source, "-o", path});
            QVERIFY2(result.status >= 2 && result.out.isEmpty(), qPrintable(path));
        }
        QVERIFY(fileBytes(source).contains("puts"));
    }

    void aTraceEndsOnWhatTheProgramPrinted() {
        for (const char* name : {"merge_runs", "radix_split", "warp_shuffle"}) {
            const QJsonObject trace = jsonOf({"trace", "--lesson", lesson(name)});
            QVERIFY(trace["algorithm"].isNull() && trace["backend"].isNull());
            QStringList keys;
            for (const auto& key : trace["passes"].toArray().last()["keys"].toArray())
                keys += QString::number(key.toInteger());
            QCOMPARE(keys.join(' '), QString(fileBytes(dataPath("programs/") + name + ".out")).simplified());
        }
    }

    void allFormatsHoldValuesThatAreNoKeys() {
        const QString path = lesson("equal_ranks");
        for (const char* extension : {"txt", "csv", "json", "npy", "md"})
            QCOMPARE(runSortscope({"export", "--lesson", path, "-o", at("rows.") + extension}).status, 0);
        const ProgramResult result = runPython(R"(
import csv, json, sys, numpy
stem = sys.argv[1]
last = json.load(open(stem + "json"))["passes"][-1]
keys = last["keys"]
assert keys == [int(cell) for cell in list(csv.reader(open(stem + "csv")))[-1][2:]] == list(numpy.load(stem + "npy")[-1])
assert keys == [int(cell) for cell in open(stem + "txt").readlines()[-2].replace("||", "").split()]
assert keys == [int(cell) for cell in open(stem + "md").readlines()[-1].split("|")[3:-1]]
assert 0 in keys and all((key == 0) == (origin is None) for key, origin in zip(keys, last["origins"]))
)",
                                               {at("rows.")});
        QVERIFY2(result.status == 0, result.err);
    }

    void eventsNameTheirLines() {
        const QList<QByteArray> source = fileBytes(dataPath("programs/merge_runs.cu")).split('\n');
        const QJsonArray events = jsonOf({"trace", "--lesson", lesson("merge_runs"), "--grain", "step"})["passes"]
                                      .toArray()[1]
                                      .toObject()["steps"]
                                      .toArray()[0]
                                      .toObject()["events"]
                                      .toArray();
        QVERIFY(events.size() > 10);
        for (const auto& event : events)
            QVERIFY(source.value(event.toObject()["line"].toInt() - 1).contains('['));
    }

    void aProgramWithoutKeysHasItsTables() {
        const QString path = record(
            write("squares.cu", "__global__ void fill(float* out) { out[threadIdx.x] = threadIdx.x * -0.5f - 1; }\n"
                                "int main() { float* d; cudaMalloc(&d, 16); fill<<<1, 3>>>(d); }\n"));
        QVERIFY(runSortscope({"trace", "--lesson", path}).out.contains(" d: -1 -1.5 -2 ?\n"));
        QCOMPARE(jsonOf({"trace", "--lesson", path})["passes"]
                     .toArray()[1]
                     .toObject()["buffers"]
                     .toArray()[0]
                     .toObject()["values"]
                     .toArray(),
                 (QJsonArray{-1, -1.5, -2, QJsonValue()}));
        QCOMPARE(runSortscope({"check", "--lesson", path}).status, 0);
        QVERIFY(runSortscope({"sort", "--lesson", path}).err.contains("no keys"));
    }

    void optionsPickOtherKeysOrABuiltInSort() {
        const QString path = lesson("merge_runs");
        const QJsonObject own = jsonOf({"trace", "--lesson", path});
        const QJsonObject radix = jsonOf({"trace", "--lesson", path, "-a", "radix"});
        QCOMPARE(radix["algorithm"].toString(), "radix");
        QCOMPARE(radix["passes"][0]["keys"], own["passes"][0]["keys"]);
        QCOMPARE(runSortscope({"export", "--lesson", path, "--key-type", "uint32", "-o", at("bits.sortscope")}).status,
                 0);
        QCOMPARE(jsonOf({"trace", "--lesson", at("bits.sortscope")})["type"].toString(), "uint32");
        QCOMPARE(runSortscope({"trace", "--values", "2 1", "--keys", "a"}).status, 2);
    }

    void theSourceComesBackAndReplacesNothing() {
        write("in/parts/one.cuh", "const int one = 1;\n");
        const QString source = write("in/two.cu", "#include \"parts/one.cuh\"\nint main() { return one - 1; }\n");
        QDir().mkpath(at("out"));
        QCOMPARE(runSortscope({"export", "--lesson", record(source), "-o", at("out/back.cu")}).status, 0);
        QCOMPARE(fileBytes(at("out/back.cu")), fileBytes(source));
        QCOMPARE(runSortscope({"run", at("out/back.cu")}).status, 0);
        write("out/parts/one.cuh", "mine");
        QCOMPARE(runSortscope({"export", "--lesson", record(source), "-o", at("out/back.cu")}).status, 2);
        QCOMPARE(fileBytes(at("out/parts/one.cuh")), "mine");
    }

    void picturesUseTheLessonsViewWhereItCan() {
        const auto svg = [&](const QStringList& options) {
            const int status =
                runSortscope(QStringList{"export", "--backend", "cpu", "-o", at("a.svg")} + options).status;
            return status == 0 ? fileBytes(at("a.svg")) : QByteArray::number(status) + options.join(' ').toUtf8();
        };
        const QString path = at("passes.sortscope");
        runSortscope({"export", "--lesson", lesson("merge_runs"), "--view", "passes", "-o", path});
        QVERIFY(svg({"--lesson", path}) == svg({"--lesson", lesson("merge_runs"), "--view", "passes"}));
        QVERIFY(svg({"--lesson", path, "--view", "array"}) == svg({"--lesson", lesson("merge_runs")}));
        QCOMPARE(runSortscope({"export", "--lesson", path, "--grain", "step", "--pass", "1", "--size", "320x200", "-o",
                               at("a.pdf")})
                     .status,
                 0);
    }

    void checkPassesCorrectProgramsAlone_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"bitonic_tile", "merge_runs", "radix_split", "warp_shuffle", "missing_barrier",
                                 "no_padding", "equal_ranks", "too_few_threads", "block_too_large"})
            QTest::newRow(name) << name;
    }

    void checkPassesCorrectProgramsAlone() {
        QFETCH(QString, name);
        const QByteArray expected = fileBytes(dataPath("programs/" + name + ".cu")).split('\n')[0].split(' ').last();
        const ProgramResult result = runSortscope({"check", "--lesson", lesson(name)});
        QVERIFY2(result.status == (expected == "clean" ? 0 : 1), result.out + result.err);
        QCOMPARE(jsonOf({"check", "--lesson", lesson(name)})["findings"].toArray().at(0)["kind"].toString("clean"),
                 expected);
    }

    void checkBlamesAWayOnlyIfItWasAskedFor() {
        const QString misnamed = listing("a.cu", "odd-even", "oddEven", "bitonic");
        QCOMPARE(jsonOf({"check", "--lesson", misnamed})["algorithm"].toString(), "odd-even");
        QCOMPARE(runSortscope({"check", "--lesson", misnamed, "-a", "odd-even", "--strict"}).status, 0);
        QCOMPARE(runSortscope({"check", "--lesson", misnamed, "-a", "bitonic"}).status, 1);
        QCOMPARE(runSortscope({"check", "--lesson", misnamed, "--descending"}).status, 1);
    }

    void checkNamesTheFirstWrongPass() {
        const QJsonObject verdict =
            jsonOf({"check", "--lesson", record(dataPath("../../docs/examples/buggy_bitonic.cu"))});
        const QJsonObject fault = verdict["fault"].toObject();
        QCOMPARE(fault["kind"].toString(), "wrong-direction");
        QCOMPARE(
            (QList{fault["line"].toInt(), fault["index"].toInt(), fault["block"].toInt(), fault["thread"].toInt(-1)}),
            (QList{4, 8, 1, 0}));
    }
};

SORTSCOPE_TEST(RecordedLessonTest)

} // namespace sortscope::test

#include "recorded_lesson_test.moc"
