#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/algorithms/kernel_table.h"
#include "core/sorts/cpu/cpu_backend.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

#include <QTest>

#include <set>

using namespace sortscope;

/// A GPU runs blocks and threads in any order, and the CPU in one. So a missing barrier has to be looked for.
class ThreadOrderTest : public QObject {
    Q_OBJECT

    static std::vector<RunSpec> specsFor(const AlgorithmInfo& algorithm) {
        std::vector<RunSpec> specs;
        for (u32 seed = 0; seed < (algorithm.settings.empty() ? 6 : 30); ++seed) {
            // Above 1,024 keys the tuned kernels take over.
            const u32 n = seed < 2 && algorithm.maxN > 1 << 16 ? 9001 : std::min(5 + 11 * seed, algorithm.maxN);
            const KeyType type = seed % 2 == 0 ? KeyType::Int32 : KeyType::Float64;
            RunSpec& spec = specs.emplace_back(
                RunSpec{test::awkwardKeys(seed % 5 == 4 ? "few-distinct" : "random", n, type, seed), algorithm.name});
            if (seed >= 2)
                spec.settings = test::randomSettings(spec, seed);
        }
        if (algorithm.name == "radix-msd")
            std::ranges::copy(test::gatheringSpecs(2001, {{"buckets", 8}, {"tile", 60}}), std::back_inserter(specs));
        return specs;
    }

    /// Whether anything makes one access wait for the other.
    static bool areOrdered(const Event& a, const Event& b) {
        const bool areOneWarp = a.thread / lanesPerWarp == b.thread / lanesPerWarp;
        return a.block == b.block && (a.thread == b.thread || a.step != b.step || (areOneWarp && a.part != b.part));
    }

    /// The first cell that one thread writes while another may use it.
    static QString firstRace(const Frame& frame) {
        std::map<std::pair<u32, u32>, std::vector<const Event*>> accesses;
        for (const Event& event : frame.events)
            if (event.kind == EventKind::Load || event.kind == EventKind::Store || event.kind == EventKind::Add)
                accesses[{event.buffer, event.index}].push_back(&event);
        for (const auto& [cell, events] : accesses)
            for (const Event* write : events)
                for (std::size_t i = 0; write->kind != EventKind::Load && i < events.size(); ++i)
                    if (const Event* other = events[i];
                        !(write->kind == EventKind::Add && other->kind == EventKind::Add) &&
                        !areOrdered(*write, *other))
                        return QString("%1: threads %2 and %3 race for %4[%5] in step %6")
                            .arg(frame.info().kernel.c_str())
                            .arg(write->thread)
                            .arg(other->thread)
                            .arg(frame.buffers[cell.first].info.name.c_str())
                            .arg(cell.second)
                            .arg(write->step);
        return {};
    }

private slots:
    void everyKernelGivesTheSameBuffersBackwardsAndHasNoRace() {
        const std::shared_ptr<Backend> backwards = openBackwardsCpuBackend();
        const std::shared_ptr<Backend> forwards = test::backendUnderTest();
        std::set<std::string> launched;
        for (const AlgorithmInfo& algorithm : algorithms()) {
            for (const RunSpec& spec : specsFor(algorithm)) {
                BuiltInRun run(spec, forwards, 0);
                BuiltInRun reversed(spec, backwards, 0);
                QCOMPARE(reversed.outline()->lastPass(), run.outline()->lastPass());
                for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
                    const Frame frame = run.frame(pass, Viewport::everything(), Logging::AtLeastOneBlock);
                    const Frame other = reversed.frame(pass, Viewport::everything(), Logging::Off);
                    const QString where = test::describeSpec(spec) + " pass " + QString::number(pass) + ' ';
                    for (std::size_t i = 0; i < other.buffers.size(); ++i)
                        QVERIFY2(other.buffers[i].after.values == frame.buffers[i].after.values,
                                 qPrintable(where + frame.buffers[i].info.name.c_str()));
                    QCOMPARE(where + firstRace(frame), where);
                    launched.insert(frame.info().kernel);
                }
            }
        }
        forEachSortKernel([&]<class Kernel> { QVERIFY2(launched.contains(Kernel::name), Kernel::name); });
    }

    void aMissingBarrierIsARace() {
        BuiltInRun run({test::awkwardKeys("random", 256, KeyType::Int32), "bitonic-tiled", {{"tile", 256}}},
                       test::backendUnderTest());
        Frame frame = run.frame(1, Viewport::everything());
        QCOMPARE(firstRace(frame), "");
        for (Event& event : frame.events)
            event.step = event.step == 1 ? 0 : event.step;
        QVERIFY2(firstRace(frame).contains("race for"), "the tile is used before it is loaded");
    }
};

SORTSCOPE_TEST(ThreadOrderTest)
#include "thread_order_test.moc"
