#include "core/files/lesson/lesson.h"
#include "core/files/lesson/save_recording.h"
#include "core/files/output/program_report.h"
#include "core/keys/generate.h"
#include "core/recorded/gpu/recording_of.h"
#include "core/recorded/program/run_program.h"
#include "core/recorded/rows.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/listing.h"
#include "tests/support/harness.h"
#include "tests/support/play_recording.h"
#include "tests/support/printed_sort.h"
#include "tests/support/program.h"

#include <QTemporaryDir>
#include <QTest>

#include <csignal>

using namespace sortscope;

/// All of `record` after the program has ended, on logs from a real GPU: see tests/data/record/make_logs.
class GpuLogsTest : public QObject {
    Q_OBJECT

    static std::string logOf(const QString& name) {
        return test::fileBytes(test::dataPath("launches/" + name + ".log")).toStdString();
    }

    static std::shared_ptr<const ProgramRecording> recorded(const QString& name, const CommandEnd& end = {"sort", 0}) {
        const std::string log = logOf(name);
        return recordingOf(std::array<std::string_view, 1>{log}, end);
    }

    static QString kernelsOf(const ProgramRecording& recording) {
        QStringList names;
        for (const CapturedLaunch& launch : recording.capture->launches)
            names << QString::fromStdString(launch.kernel + launch.unseen);
        names.removeDuplicates();
        return names.join(", ");
    }

    static QString said(const ProgramRecording& recording) { return QString::fromStdString(reportText(recording)); }

private slots:
    void startsOnTheInputAndEndsOnTheResult_data() {
        QTest::addColumn<QString>("kernels");
        const QString onesweep =
            "DeviceRadixSortHistogramKernel, DeviceRadixSortExclusiveSumKernel, DeviceRadixSortOnesweepKernel";
        for (const char* name : {"radix_uint16_200", "radix_uint64_30", "radix_float64_100", "by-key_float32_100",
                                 "made_int32_100", "two_float64_100"})
            QTest::newRow(name) << "DeviceRadixSortSingleTileKernel";
        QTest::newRow("radix_int8_6000") << onesweep;
        QTest::newRow("merge_int32_5000")
            << "DeviceMergeSortBlockSortKernel, DeviceMergeSortPartitionKernel, DeviceMergeSortMergeKernel";
        QTest::newRow("digit_int32_100") << "DeviceMergeSortBlockSortKernel";
        QTest::newRow("pairs_float32_100") << "DeviceMergeSortBlockSortKernel";
        QTest::newRow("coded_float32_24") << "splitByBit";
        QTest::newRow("managed_int32_16") << "layer";
        QTest::newRow("graph_int32_16") << "layer, a CUDA graph";
        QTest::newRow("torch_int16_20") << "bitonicSortKVInPlace";
        QTest::newRow("torch-rows_float32_400") << "radixSortKVInPlace";
        QTest::newRow("torch_int8_5000") << "fill_reverse_indices_kernel, " + onesweep;
        QTest::newRow("cupy-argsort_int64_500") << "transform_kernel, DeviceRadixSortSingleTileKernel";
    }

    void startsOnTheInputAndEndsOnTheResult() {
        QFETCH(QString, kernels);
        const QString name = QTest::currentDataTag();
        const QTemporaryDir folder;
        const std::string path = folder.filePath("sort.sortscope").toStdString();
        const auto made = recorded(name);
        saveRecording(made, path);
        const auto recording = readLesson(RawInput::file(path)).run().recording->program;
        QVERIFY(*recording->capture == *made->capture);
        QCOMPARE(test::differenceFromPrinted(recording,
                                             test::fileBytes(test::dataPath("launches/printed/" + name + ".txt"))),
                 "");
        QCOMPARE(kernelsOf(*recording), kernels);
        QCOMPARE(QString::fromUtf8(keyTypeName(recording->sorts[recording->shownSort].field.type)),
                 name.section('_', 1, 1));
        QVERIFY(!recording->report.hasErrors());
        for (const CapturedLaunch& launch : recording->capture->launches)
            QCOMPARE(launch.kernelMs > 0, launch.unseen.empty());
        test::playRecording(programRun(recording));
    }

    void aListingHasTheRowsThatRunGives() {
        for (const Algorithm& algorithm : algorithms()) {
            const RunSpec spec{std::make_shared<Dataset>(generate("random", 27)), algorithm.name};
            const auto emulated = std::make_shared<const ProgramRecording>(
                runProgram({.paths = {"listing.cu"}, .texts = {{"listing.cu", listingProgram(spec)}}}));
            const auto onCpu = programRun(emulated).open(nullptr, 0, {});
            const auto onGpu =
                programRun(recorded("listing_" + QString::fromStdString(algorithm.name))).open(nullptr, 0, {});
            QCOMPARE(onGpu->outline()->lastPass(), onCpu->outline()->lastPass());
            for (u32 pass = 0; pass <= onCpu->outline()->lastPass(); ++pass) {
                QVERIFY2(test::numbersAfter(*onGpu, pass) == test::numbersAfter(*onCpu, pass), algorithm.name.c_str());
                QCOMPARE(onGpu->outline()->passes[pass].launchLine(), onCpu->outline()->passes[pass].launchLine());
            }
        }
    }

    void keepsNothingElseOfAPool() {
        const std::string_view secret = "private bytes";
        QVERIFY(logOf("torch_int16_20").find(secret) != std::string::npos);
        for (const char* name : {"torch_int16_20", "torch_int8_5000"}) {
            const auto recording = recorded(name);
            for (const Transfer& copy : recording->capture->transfers)
                QCOMPARE(copy.stretch.bytes.find(secret), std::string::npos);
            for (const CapturedLaunch& launch : recording->capture->launches)
                for (const Stretch& change : launch.changes)
                    QCOMPARE(change.bytes.find(secret), std::string::npos);
        }
    }

    void theValuesGoWithTheirKeys() {
        const auto recording = recorded("torch_int16_20");
        const auto run = programRun(recording).open(nullptr, 0, {});
        const Frame frame = run->frame(1, {});
        const auto values =
            std::ranges::find(frame.buffers, "d_values", [](const BufferState& each) { return each.info.name; });
        QVERIFY(values != frame.buffers.end());
        for (u32 index = 0; index < 20; ++index)
            QCOMPARE(run->outline()->text(values->after.values.at(index)),
                     run->outline()->text(frame.after().values[index]));
    }

    void dividersLieBetweenTheSortedRuns() {
        for (const char* name : {"merge_int32_5000", "torch-rows_float32_400"}) {
            const auto run = programRun(recorded(name)).open(nullptr, 0, {});
            const std::vector<double> keys = test::numbersAfter(*run, 1);
            const std::vector<Chunk> chunks = run->row(1).chunks;
            QVERIFY(chunks.size() > 1);
            for (const Chunk& chunk : chunks)
                QCOMPARE(std::is_sorted_until(keys.begin() + chunk.range.begin, keys.end()) - keys.begin(),
                         chunk.range.end);
        }
    }

    void aSummaryByValueIsThatOfTheKeys() {
        for (const char* name : {"merge_int32_5000", "radix_float64_100"}) {
            const auto run = programRun(recorded(name)).open(nullptr, 0, {});
            const Viewport narrow{{3, 97}, 10, 7, 16};
            for (u32 pass = 0; pass <= run->outline()->lastPass(); ++pass)
                QVERIFY(run->row(pass, narrow).summary ==
                        RowMaker(run->outline()).window(run->row(pass).values, narrow).summary);
        }
    }

    void theUserCorrectsTheGuess() {
        const auto two = recorded("two_float64_100")->capture;
        const ProgramRecording first(two, {.sort = 1});
        QCOMPARE(first.sorts[first.shownSort].field.type, KeyType::Int16);
        const auto pairs = recorded("by-key_float32_100")->capture;
        QVERIFY(!ProgramRecording(pairs, {.type = KeyType::UInt32}).sorts.at(0).isSorted);
        const ProgramRecording byValues(pairs, {.array = "d_values"});
        QCOMPARE(byValues.sorts.at(0).keys.at(99), 99U);
        QVERIFY(ProgramRecording(pairs, {.hasNoKeys = true}).sorts.empty());
    }

    void namesWhatIsMissing() {
        const auto crashed = recorded("crash_int32_16", {"sort", std::nullopt, SIGSEGV});
        QCOMPARE(crashed->capture->launches.size(), 4U);
        QVERIFY(said(*crashed).contains("signal 11") && !crashed->report.hasErrors());
        QVERIFY(QString::fromStdString(programRun(crashed).open(nullptr, 0, {})->outline()->passes[4].purpose)
                    .contains("ends here"));
        QVERIFY(said(*recorded("wait_int32_16")).contains("still busy"));
        QVERIFY(said(*recorded("graph_int32_16")).contains("1 CUDA graph"));
        const auto lossy = recorded("lost_int32_16");
        QCOMPARE(lossy->report.findings.at(0).kind, FindingKind::LostKey);
        QCOMPARE(lossy->report.findings.at(0).launch, 4U);
    }

    void saysWhyThereIsNothingToKeep() {
        const auto reason = [](const std::function<void()>& work) -> QString {
            try {
                work();
            } catch (const NothingRecorded& error) {
                return error.what();
            }
            return {};
        };
        QVERIFY(reason([] { recordingOf({}, {"sort", 0}); }).contains("did not start CUDA"));
        QVERIFY(reason([] { recorded("no-launch_int32_1"); }).contains("launched no kernel"));
        QVERIFY(reason([] { recorded("no-sort_int32_100"); }).contains("scatterNumbers"));
        QVERIFY(reason([] { recorded("torch_float16_100"); }).contains("16-bit floats"));
        const auto tables = recorded("no-sort_int32_100", {"sort", 0, 0, true});
        QVERIFY(tables->sorts.empty() && kernelsOf(*tables).contains("scatterNumbers"));
        test::playRecording(programRun(tables));
    }

    void aLogThatBreaksOffKeepsItsLaunches() {
        const std::string log = logOf("listing_bitonic");
        std::size_t launches = 0;
        for (std::size_t length = sizeof(watched::Header); length <= log.size(); length += 7) {
            const std::size_t now = readLaunchLog(std::string_view(log).substr(0, length)).launches.size();
            QVERIFY(now >= launches);
            launches = now;
            if (now >= 3)
                QVERIFY(
                    recordingOf(std::array{std::string_view(log).substr(0, length)}, {"sort", std::nullopt, SIGKILL})
                            ->capture->launches.size() +
                        1 >=
                    now);
        }
        QCOMPARE(launches, 15U);
    }
};

SORTSCOPE_TEST(GpuLogsTest)
#include "gpu_logs_test.moc"
