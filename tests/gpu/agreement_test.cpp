#include "core/keys/generate.h"
#include "core/model/clock.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/cpu/cpu_backend.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

#include <QTest>

using namespace sortscope;

/// The GPU against the CPU backend, bit for bit.
class AgreementTest : public QObject {
    Q_OBJECT

    std::shared_ptr<Backend> gpu_ = test::requireGpu();
    std::shared_ptr<Backend> cpu_ = openCpuBackend();

    QString firstDifference(const RunSpec& spec) {
        BuiltInRun gpu(spec, gpu_, 0);
        BuiltInRun cpu(spec, cpu_, 0);
        if (gpu.outline()->lastPass() != cpu.outline()->lastPass())
            return test::describeSpec(spec) + ": the number of passes";
        const Viewport elements = {{0, none}, none, 0};
        for (u32 pass = 0; pass <= cpu.outline()->lastPass(); ++pass)
            if (gpu.row(pass, elements) != cpu.row(pass, elements) || gpu.codes(pass) != cpu.codes(pass))
                return test::describeSpec(spec) + ": pass " + QString::number(pass);
        return test::resultFault(gpu);
    }

    QString firstProbeDifference(const RunSpec& spec, const Viewport& viewport) {
        BuiltInRun gpu(spec, gpu_);
        BuiltInRun cpu(spec, cpu_);
        const u32 last = cpu.outline()->lastPass();
        gpu.measure();
        cpu.measure();
        for (u32 pass = 0; pass <= last; pass += 1 + last / 40) {
            const auto fault = [&](const char* what) {
                return test::describeSpec(spec) + QString(": %1 of pass %2").arg(what).arg(pass);
            };
            const Frame a = gpu.frame(pass, viewport, Logging::AtLeastOneBlock);
            const Frame b = cpu.frame(pass, viewport, Logging::AtLeastOneBlock);
            if (a.events != b.events || a.splits != b.splits || a.steps.size() != b.steps.size())
                return fault("the events");
            if (gpu.metrics()[pass].counts != cpu.metrics()[pass].counts)
                return fault("the counts");
            if (*gpu.metrics()[pass].schedule != *cpu.metrics()[pass].schedule)
                return fault("the schedule");
            for (std::size_t i = 0; i < b.buffers.size(); ++i)
                if (a.buffers[i].after != b.buffers[i].after)
                    return fault(b.buffers[i].info.name.c_str());
        }
        return {};
    }

    static const AlgorithmInfo& current() {
        QFETCH_GLOBAL(QString, name);
        return findAlgorithm(name.toStdString());
    }

    /// Odd-even transposition has as many passes as keys.
    static u32 limited(u32 n) { return std::min(n, current().maxN == 1 << 16 ? 600 : current().maxN); }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("name");
        for (const AlgorithmInfo& algorithm : algorithms())
            QTest::newRow(algorithm.name.c_str()) << QString::fromStdString(algorithm.name);
        qInfo("on the %s", describe(*gpu_).device.c_str());
    }

    void agreesAfterEveryPass() {
        bool descending = false;
        for (const KeyType type : keyTypes())
            for (const u32 n : {0, 1, 27, 5001})
                for (const char* shape : {"random", "few-distinct", "organ-pipe"})
                    QCOMPARE(
                        firstDifference(
                            {test::awkwardKeys(shape, limited(n), type), current().name, {}, descending = !descending}),
                        "");
    }

    void agreesAtAMillionKeys() {
        for (const auto& [type, shape] : {std::pair{KeyType::Int32, "random"},
                                          {KeyType::UInt8, "reversed"},
                                          {KeyType::Float64, "random"},
                                          {KeyType::Int64, "organ-pipe"},
                                          {KeyType::UInt64, "zipf"}})
            QCOMPARE(firstDifference({test::awkwardKeys(shape, limited((1 << 20) + 1), type), current().name}), "");
    }

    void probesAgree() {
        for (u32 seed = 0; seed < (current().settings.empty() ? 2 : 10); ++seed) {
            RunSpec spec = {test::awkwardKeys("small", limited(20 + 31 * seed),
                                              seed % 2 == 0 ? KeyType::UInt32 : KeyType::Float64, seed),
                            current().name};
            if (seed > 0)
                spec.settings = test::randomSettings(spec, seed);
            QCOMPARE(firstProbeDifference(spec, Viewport::everything()), "");
        }
        const RunSpec tuned = {test::awkwardKeys("random", limited(40001), KeyType::Float32), current().name};
        QCOMPARE(firstProbeDifference(tuned, {{tuned.data->size() / 2, tuned.data->size() / 2 + 10}}), "");
        QCOMPARE(firstProbeDifference(tuned, {{0, none}, 4, 300}), "");
    }

    void agreesForEveryChoice() {
        for (const Settings& choice : test::everyChoice(current())) {
            for (const KeyType type : {KeyType::Int32, KeyType::Float64}) {
                const RunSpec small = {test::awkwardKeys("random", 200, type), current().name, choice};
                QCOMPARE(firstDifference(small), "");
                QCOMPARE(firstProbeDifference(small, Viewport::everything()), "");
                const RunSpec large = {test::awkwardKeys("random", 70001, type), current().name, choice};
                QCOMPARE(firstDifference(large), "");
                QCOMPARE(firstProbeDifference(large, {{35000, 35010}}), "");
            }
        }
    }

    /// Every kernel at its teaching and its tuned size, briefly: for compute-sanitizer, which is slow.
    void touchesEveryKernel() {
        for (const KeyType type : {KeyType::UInt32, KeyType::Float64}) {
            for (const u32 n : {current().exampleN,
                                current().maxN == 1 << 16 ? 33U : limited(current().maxN == 1 << 20 ? 1500 : 17001)}) {
                for (const u32 seed : {0, 1}) {
                    RunSpec spec = {test::awkwardKeys("random", n, type), current().name};
                    if (seed == 1 && !resolveSettings(spec).contains("max-depth"))
                        continue;
                    if (seed == 1)
                        spec.settings["max-depth"] = 1;
                    BuiltInRun run(spec, gpu_, 0);
                    run.measure(std::min(run.outline()->lastPass(), 8U));
                    run.frame(1, {{0, 8}});
                    run.row(1, {{0, none}, 4, 5});
                    QCOMPARE(test::resultFault(run), "");
                }
            }
        }
    }

    /// Crowded bins, and buckets that are split again, in full tiles.
    void touchesTheSkewedPaths() {
        if (current().family != Family::BucketSort)
            return;
        for (const KeyType type : {KeyType::UInt32, KeyType::Float64}) {
            const RunSpec spec = {test::awkwardKeys("zipf", 20001, type), current().name};
            QCOMPARE(firstDifference(spec), "");
            QCOMPARE(firstProbeDifference(spec, {{15000, 15010}}), "");
        }
    }

    void touchesTheGatheringPaths() {
        if (current().name != "radix-msd")
            return;
        for (const Settings& settings : {Settings{{"tile", 300}, {"buckets", 16}}, Settings{{"tile", 600}}}) {
            for (const RunSpec& spec : test::gatheringSpecs(30001, settings)) {
                QCOMPARE(firstDifference(spec), "");
                QCOMPARE(firstProbeDifference(spec, {{15000, 15010}}), "");
            }
        }
    }

    /// Large enough for the tuned code of both levels, and for a clock on several cores.
    void agreesWhenGatheringMillions() {
        if (current().name != "radix-msd")
            return;
        for (const RunSpec& spec : test::gatheringSpecs(9'000'001, {}))
            QCOMPARE(firstDifference(spec), "");
        QCOMPARE(firstProbeDifference(test::gatheringSpecs(9'000'001, {}).front(), {{15000, 15010}}), "");
    }

    void twentyRepeatsAreIdentical() {
        const RunSpec spec = {std::make_shared<Dataset>(generate("random", limited(200003), KeyType::UInt16)),
                              current().name};
        const std::vector<u32> first = BuiltInRun(spec, gpu_, 0).result();
        for (int repeat = 1; repeat < 20; ++repeat)
            QVERIFY(BuiltInRun(spec, gpu_, 0).result() == first);
    }
};

SORTSCOPE_TEST(AgreementTest)
#include "agreement_test.moc"
