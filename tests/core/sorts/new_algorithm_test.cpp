#include "core/model/caption.h"
#include "core/sorts/algorithms/merge.h"
#include "core/sorts/algorithms/quick_fallback.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

#include <QTest>

namespace sortscope {
namespace {

/// All that an author writes: it keeps the first keys in a short array, and then sorts as `merge` does.
struct SamplingSort {
    static constexpr u32 samples = 3;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 n = planner.n();
        Items<Code> from = planner.input<Code>(n, Chunking::runs(n, 1));
        const Items<Code> kept = planner.shortArray<Code>("samples", samples);
        Items<Code> to = planner.secondBuffer<Code>();
        const auto keepFirstKeys = [&] {
            planner.launch(
                CopyArray<Code>{{from.cells, samples, from.id}, kept}, {1, 1},
                {.shape = PassShape::Prepare, .detail = "sample", .purpose = "Sample", .uses = {from.id, kept.id}});
        };
        keepFirstKeys();
        for (u32 width = 1; width < n; width *= 2) {
            planner.launch(MergeRuns<Code, EvenRunSharing>{from, to, {n, width, 1}}, gridOf(divideUp(n, 2 * width)),
                           {.shape = PassShape::Merge, .detail = "merge", .uses = {from.id, to.id}, .array = to.id});
            std::swap(from, to);
        }
        keepFirstKeys();
    }

    static void choose(SettingsChooser& /*settings*/) {}
    static AlgorithmInfo describe() { return {.name = "sampling", .title = "Sampling", .stable = true}; }
};

} // namespace

class NewAlgorithmTest : public QObject {
    Q_OBJECT

private slots:
    void aShortArrayIsShownAndRestoredInAnyOrder_data() {
        QTest::addColumn<u64>("budget");
        QTest::newRow("with checkpoints") << defaultMemoryBudget;
        QTest::newRow("without") << u64{0};
    }

    void aShortArrayIsShownAndRestoredInAnyOrder() {
        QFETCH(u64, budget);
        const Algorithm algorithm = Algorithm::of<SamplingSort>();
        const auto data = test::keysOf<int>({50, 30, 80, 10, 90, 20, 70, 40, 60});
        BuiltInRun run(algorithm, {data, algorithm.name}, test::backendUnderTest(), budget, {});
        QCOMPARE(run.result(), test::stableOrder(*data, false));

        const std::vector<u32> unwritten(3, none);
        const std::vector<u32> first = {0, 1, 2};
        const std::vector<u32> least = {3, 5, 1};
        const u32 last = run.outline()->lastPass();
        for (const u32 pass : {last, 1U, last, last, 1U}) {
            // The view is of other indices, and the samples come whole all the same.
            const Frame frame = run.frame(pass, {{5, 9}});
            const auto kept = std::ranges::find(frame.buffers, "samples", [](const auto& b) { return b.info.name; });
            QVERIFY(kept != frame.buffers.end() && kept->info.isAside());
            QCOMPARE(kept->before.values, pass == 1 ? unwritten : first);
            QCOMPARE(kept->after.values, pass == 1 ? first : least);
            QVERIFY(momentAt(frame, {pass, 0}).moves.empty());
        }
    }
};

SORTSCOPE_TEST(NewAlgorithmTest)

} // namespace sortscope

#include "new_algorithm_test.moc"
