#include "core/base/text.h"
#include "core/model/caption.h"
#include "core/model/kernel_source.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

#include <QTest>

#include <algorithm>
#include <set>

using namespace sortscope;

/// What the probe reports must add up to what the kernels did.
class SteppingTest : public QObject {
    Q_OBJECT

    std::shared_ptr<Backend> backend_ = test::backendUnderTest();

    static std::vector<RunSpec> specsFor(const QString& name) {
        const AlgorithmInfo& algorithm = findAlgorithm(name.toStdString());
        std::vector<RunSpec> specs;
        for (u32 seed = 0; seed < (algorithm.settings.empty() ? 3 : 12); ++seed) {
            const u32 n = seed == 0 ? algorithm.exampleN : std::min(5 + 9 * seed, algorithm.maxN);
            RunSpec& spec = specs.emplace_back(
                RunSpec{test::awkwardKeys("small", n, seed % 2 == 0 ? KeyType::UInt8 : KeyType::Float64, seed),
                        algorithm.name,
                        {},
                        seed % 3 == 2});
            if (seed > 0)
                spec.settings = test::randomSettings(spec, seed);
        }
        return specs;
    }

    static u32 cellOf(const Row& row, u32 index) { return row.values[index - row.range.begin]; }

    static bool movesAreTrue(const Moment& moment) {
        return std::ranges::all_of(moment.moves, [&](const Move& move) {
            const Row& after = moment.buffers[move.to.buffer].after;
            return !after.range.contains(move.to.index) || cellOf(after, move.to.index) == move.origin;
        });
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("name");
        for (const AlgorithmInfo& algorithm : algorithms())
            QTest::newRow(algorithm.name.c_str()) << QString::fromStdString(algorithm.name);
    }

    void theLastStepEqualsThePassRunWhole() {
        QFETCH_GLOBAL(QString, name);
        for (const RunSpec& spec : specsFor(name)) {
            BuiltInRun run(spec, backend_);
            BuiltInRun whole(spec, backend_);
            for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
                const Frame frame = run.frame(pass, Viewport::everything(), Logging::AtLeastOneBlock);
                const QString where = test::describeSpec(spec) + " pass " + QString::number(pass);
                QVERIFY2(frame.after().values == whole.row(pass).values, qPrintable(where));
                // Built from the events alone.
                const Moment last = momentAt(frame, {pass, none});
                for (std::size_t i = 0; i < frame.buffers.size(); ++i)
                    QVERIFY2(last.buffers[i].after.values == frame.buffers[i].after.values,
                             qPrintable(where + ' ' + frame.buffers[i].info.name.c_str()));
            }
        }
    }

    void everyStepHoldsEachElementOnce() {
        QFETCH_GLOBAL(QString, name);
        for (const RunSpec& spec : specsFor(name)) {
            BuiltInRun run(spec, backend_);
            const std::vector<u32> all = run.row(0).values;
            for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
                const Frame frame = run.frame(pass, Viewport::everything());
                QVERIFY(movesAreTrue(momentAt(frame, {pass})));
                for (u32 step = 0; step < frame.steps.size(); ++step) {
                    const Moment moment = momentAt(frame, {pass, step});
                    std::vector<u32> origins = arrayAfter(frame, moment);
                    std::ranges::sort(origins);
                    QVERIFY2(origins == all && movesAreTrue(moment),
                             qPrintable(test::describeSpec(spec) + QString(" pass %1 step %2").arg(pass).arg(step)));
                }
            }
        }
    }

    void eventsLoadWhatTheBuffersHoldAndCompareTruly() {
        QFETCH_GLOBAL(QString, name);
        const RunSpec spec = specsFor(name).front();
        BuiltInRun run(spec, backend_);
        run.measure();
        for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
            const Frame frame = run.frame(pass, Viewport::everything());
            u64 swaps = 0;
            for (u32 step = 0; step < frame.steps.size(); ++step) {
                for (u32 i = 0; i < frame.steps[step].events.size(); ++i) {
                    const Moment moment = momentAt(frame, {pass, step, i});
                    const Event& event = frame.events[moment.events.begin];
                    if (event.kind == EventKind::Load)
                        QCOMPARE(cellOf(moment.buffers[event.buffer].before, event.index), event.value);
                    if (event.kind == EventKind::Comparator && event.value < spec.data->size() &&
                        event.otherValue < spec.data->size())
                        QCOMPARE(event.outcome, test::precedes(*spec.data, event.otherValue, event.value, false));
                    swaps += event.kind == EventKind::Swap || (event.kind == EventKind::Comparator && event.outcome);
                    QVERIFY(captionAt(frame, moment.cursor, {})
                                .intent.starts_with(event.isBroadcast && frame.info().launch.threads > 1
                                                        ? "Every thread"
                                                        : "Thread " + std::to_string(event.thread)));
                }
            }
            QCOMPARE(swaps, run.metrics()[pass].counts.value_or(Counts()).swaps);
        }
    }

    void comparatorsAloneReproduceANetworksPass() {
        QFETCH_GLOBAL(QString, name);
        for (const RunSpec& spec : specsFor(name)) {
            BuiltInRun run(spec, backend_, 0);
            std::vector<u32> array = run.row(0).values;
            for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
                const std::vector<Event> comparators = run.comparators(pass);
                for (const Event& comparator : comparators)
                    if (comparator.outcome)
                        std::swap(array[comparator.index], array[comparator.other]);
                const std::vector<u32> after = run.row(pass).values;
                if (run.outline()->can.showWires || !comparators.empty())
                    QCOMPARE(array, after);
                array = after;
            }
        }
    }

    void chunksCoverTheArray() {
        QFETCH_GLOBAL(QString, name);
        for (const RunSpec& spec : specsFor(name)) {
            BuiltInRun run(spec, backend_);
            for (u32 pass = 0; pass <= run.outline()->lastPass(); ++pass) {
                const Row row = run.row(pass);
                u32 end = 0;
                for (const Chunk& chunk : row.chunks) {
                    QVERIFY(chunk.range.begin == end && !chunk.range.empty());
                    end = chunk.range.end;
                }
                QCOMPARE(end, run.outline()->length);
                // A window gets the very chunks that overlap it.
                const Range window = {end / 3, end / 2 + 1};
                std::vector<Chunk> overlapping;
                std::ranges::copy_if(row.chunks, std::back_inserter(overlapping),
                                     [&](const Chunk& chunk) { return chunk.range.overlaps(window); });
                const std::vector<Chunk> inWindow = run.row(pass, {window}).chunks;
                QCOMPARE(inWindow.size(), overlapping.size());
                for (std::size_t i = 0; i < inWindow.size(); ++i)
                    QVERIFY(inWindow[i].role == overlapping[i].role &&
                            (inWindow[i] == overlapping[i] || inWindow[i].role == ChunkRole::Settled));
            }
        }
    }

    void aZoomedViewRecordsOnlyItsOwnBlocks() {
        QFETCH_GLOBAL(QString, name);
        const AlgorithmInfo& algorithm = findAlgorithm(name.toStdString());
        const u32 n = std::min(algorithm.maxN > 1 << 16 ? 100003U : 2000U, algorithm.maxN);
        const RunSpec spec = {test::awkwardKeys("random", n, KeyType::Int32), algorithm.name};
        BuiltInRun run(spec, backend_);
        const Viewport zoomed = {{n / 2, n / 2 + 12}};
        const u32 last = run.outline()->lastPass();
        for (u32 pass = 1; pass <= last; pass += 1 + last / 12) {
            const Frame frame = run.frame(pass, zoomed);
            QVERIFY(frame.blocks.size() <= 16);
            // The elements that a scatter brings into view come from blocks anywhere.
            if (frame.info().shape != PassShape::Scatter && !frame.steps.empty())
                QCOMPARE(momentAt(frame, {pass, none}).buffers[frame.target].after.values, frame.after().values);
        }
        // Recording undid its stores.
        QCOMPARE(test::resultFault(run), "");
    }

    void kernelsAndStepsAreFoundInTheSource() {
        QFETCH_GLOBAL(QString, name);
        for (const RunSpec& spec : specsFor(name)) {
            BuiltInRun run(spec, backend_);
            const Outline& outline = *run.outline();
            const KernelSource& listing = *outline.source;
            const KernelSource& tuned = *listing.tuned();
            const auto textOf = [](const KernelSource& source, const auto&... passAndStep) {
                const SourceSpan span = source.find(passAndStep...);
                return QString::fromStdString(source.text(span.file))
                    .split('\n')
                    .mid(span.lines.begin, span.lines.size())
                    .join('\n')
                    .toStdString();
            };
            QVERIFY(contains(textOf(tuned, outline.passes[0]), "plan("));
            QVERIFY(contains(textOf(listing, outline.passes[0]), "void sortKeys("));
            std::set<std::string> kernels;
            for (u32 pass = 1; pass <= outline.lastPass(); ++pass) {
                const PassInfo& info = outline.passes[pass];
                if (!kernels.insert(info.kernel).second)
                    continue;
                QVERIFY(contains(textOf(tuned, info), info.kernel) && textOf(tuned, info).ends_with("};"));
                const std::string kernel = textOf(listing, info);
                QVERIFY(contains(kernel, "__global__ void " + info.kernel + '(') && kernel.ends_with("\n}"));
                for (const Step& step : run.frame(pass, {}).steps) {
                    QVERIFY(contains(textOf(tuned, info, step), step.sourceTitle));
                    // Only the kernels that sort leaves and buckets leave whole steps to a helper.
                    const std::string lit = textOf(listing, info, step);
                    QVERIFY2(!lit.empty() &&
                                 (contains(kernel, lit) || contains(lit, "leaves[") || info.detail == "finish"),
                             step.title.c_str());
                }
            }
        }
    }
};

SORTSCOPE_TEST(SteppingTest)
#include "stepping_test.moc"
