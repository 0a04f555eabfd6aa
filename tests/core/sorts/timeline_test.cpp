#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/faulty_backend.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

#include <QTest>

#include <cmath>
#include <numeric>
#include <random>

using namespace sortscope;

/// Seeking, checkpoints and summaries.
class TimelineTest : public QObject {
    Q_OBJECT

    std::shared_ptr<Backend> backend_ = test::backendUnderTest();

private slots:
    void anyOrderOfSeeksGivesTheSameBuffers() {
        std::mt19937_64 random(7);
        for (const AlgorithmInfo& algorithm : algorithms()) {
            const RunSpec spec = {test::awkwardKeys("random", std::min(150U, algorithm.maxN), KeyType::Int16),
                                  algorithm.name};
            BuiltInRun forwards(spec, backend_, 0);
            std::vector<Frame> frames;
            for (u32 pass = 0; pass <= forwards.outline()->lastPass(); ++pass)
                frames.push_back(forwards.frame(pass, Viewport::everything()));
            forwards.measure();
            for (const u64 budget : {0, 3000, 12000, 1 << 20}) {
                BuiltInRun run(spec, backend_, budget);
                u32 pass = 0;
                for (int seek = 0; seek < 40; ++seek) {
                    pass = (seek % 3 == 0 ? random() : pass + frames.size() + random() % 3 - 1) % frames.size();
                    if (seek % 7 == 0)
                        run.measure(pass);
                    const Frame frame = run.frame(pass, Viewport::everything());
                    QVERIFY(frame.events == frames[pass].events);
                    for (std::size_t i = 0; i < frame.buffers.size(); ++i)
                        QVERIFY(frame.buffers[i].before == frames[pass].buffers[i].before &&
                                frame.buffers[i].after == frames[pass].buffers[i].after);
                    QVERIFY(!run.metrics()[pass].counts ||
                            run.metrics()[pass].counts == forwards.metrics()[pass].counts);
                }
            }
        }
    }

    void checkpointsStayWithinTheBudgetAndMakeSteppingBackCheap() {
        constexpr u32 n = 1 << 15;
        constexpr u64 state = n * 8;
        const auto counting = std::make_shared<test::FaultyBackend>(backend_);
        BuiltInRun run({std::make_shared<Dataset>(generate("random", n)), "bitonic"}, counting, 8 * state);
        run.measure();
        const long launchesBefore = counting->launches();
        const u32 last = run.outline()->lastPass();
        for (u32 pass = last; pass > 0; --pass)
            run.row(pass, {{0, 8}});
        QVERIFY(counting->launches() - launchesBefore < 6 * long{last});
        // The budget, the array itself, and small change.
        QVERIFY(counting->peakBytes() < 8 * state + state + state / 2);
    }

    void theBudgetShrinksAndGrowsWithoutLosingTheRun() {
        constexpr u32 n = 1 << 13;
        constexpr u64 state = n * 8;
        const RunSpec spec = {std::make_shared<Dataset>(generate("random", n)), "bitonic"};
        const auto counting = std::make_shared<test::FaultyBackend>(backend_);
        BuiltInRun forwards(spec, backend_, 0);
        BuiltInRun run(spec, counting, 32 * state);
        run.measure();
        const u32 last = run.outline()->lastPass();
        const auto longestReplay = [&] {
            long longest = 0;
            for (u32 pass = last; pass > 7; pass -= 7) {
                const long before = counting->launches();
                run.row(pass, {{0, 8}});
                longest = std::max(longest, counting->launches() - before);
            }
            return longest;
        };
        // With half the budget, every other checkpoint is still there.
        run.setMemoryBudget(16 * state);
        QVERIFY(longestReplay() <= 16);

        std::mt19937 random(3);
        for (const u64 copies : {16, 3, 40, 0, 1, 9}) {
            run.setMemoryBudget(copies * state);
            for (int seek = 0; seek < 4; ++seek) {
                // The budget or the scratch copy, the array itself, and small change.
                QVERIFY(counting->bytes() < (std::max<u64>(copies, 2) + 2) * state);
                const auto pass = static_cast<u32>(random() % (last + 1));
                QVERIFY(run.row(pass).values == forwards.row(pass).values);
            }
        }
        // The first round fills the grid.
        longestReplay();
        const long coarse = longestReplay();
        run.setMemoryBudget(64 * state);
        longestReplay();
        QVERIFY(2 * longestReplay() <= coarse);
        QVERIFY(run.metrics().back().counts);
    }

    void aPassThatWasShownComesBackWithoutALaunch() {
        for (const char* algorithm : {"bitonic", "merge-path", "sample"}) {
            const RunSpec spec = {std::make_shared<Dataset>(generate("zipf", 6000)), algorithm};
            const auto counting = std::make_shared<test::FaultyBackend>(backend_);
            BuiltInRun run(spec, counting, automaticMemoryBudget);
            BuiltInRun fresh(spec, backend_, 0);
            const u32 last = run.outline()->lastPass();
            for (const Viewport viewport : {Viewport{{0, none}, 100, 64, 16}, Viewport{{3000, 3020}}}) {
                for (u32 pass = 0; pass <= last; ++pass) {
                    run.frame(pass, viewport);
                    run.locate(pass, 7);
                }
                for (u32 back = 0; back <= last; back += 1 + last / 9) {
                    const long before = counting->launches();
                    const Frame kept = run.frame(last - back, viewport);
                    const u32 index = run.locate(last - back, 7);
                    QCOMPARE(counting->launches(), before);
                    const Frame made = fresh.frame(last - back, viewport);
                    QVERIFY(kept.before() == made.before() && kept.after() == made.after() &&
                            kept.events == made.events);
                    QCOMPARE(index, fresh.locate(last - back, 7));
                }
            }
        }
    }

    void checkpointsLeaveRoomForOthers() {
        constexpr u64 state = 16 << 20;
        const auto card = std::make_shared<test::FaultyBackend>(backend_);
        card->capacity = 40 * state;
        BuiltInRun run({std::make_shared<Dataset>(generate("random", state / 8)), "bitonic"}, card,
                       automaticMemoryBudget);
        QVERIFY(card->bytes() < 2 * state);
        // Another program takes most of the card.
        card->capacity = 7 * state + state / 2;
        run.row(100, {{0, 8}});
        QVERIFY(card->bytes() > 2 * state && card->bytes() < 5 * state);
    }

    void onePassIsCountedWithoutThoseBeforeIt() {
        const RunSpec spec = {test::awkwardKeys("random", 300, KeyType::Int32), "bitonic"};
        BuiltInRun alone(spec, backend_);
        BuiltInRun all(spec, backend_);
        alone.measurePass(20);
        all.measure();
        QVERIFY(!alone.metrics()[19].counts && alone.metrics()[20].counts == all.metrics()[20].counts);
        alone.measure();
        QVERIFY(std::ranges::equal(alone.metrics(), all.metrics(), {}, &PassMetrics::counts, &PassMetrics::counts));
    }

    void aCancelledSeekLeavesTheRunUsable() {
        BuiltInRun run({test::awkwardKeys("random", 500, KeyType::Float32), "bitonic"}, backend_);
        const Progress impatient([](u64 done, u64) { return done < 5; });
        QVERIFY_THROWS_EXCEPTION(Cancelled, run.row(30, {}, impatient));
        QVERIFY_THROWS_EXCEPTION(Cancelled, run.measure(none, impatient));
        QVERIFY(run.metrics()[4].counts && !run.metrics()[5].counts);
        QCOMPARE(test::resultFault(run), "");
    }

    void summariesAgreeWithTheElements() {
        for (const KeyType type : keyTypes()) {
            for (const char* algorithm : {"bitonic-argsort", "merge", "bitonic"}) {
                const RunSpec spec = {test::awkwardKeys("random", 5003, type), algorithm, {}, type > KeyType::Int32};
                BuiltInRun run(spec, backend_);
                const Viewport viewport = {{100, none}, 10, 37, 16};
                const Summary summary = run.row(5, viewport).summary.value_or(Summary());
                const Row row = run.row(5, {viewport.range, none});
                QCOMPARE(summary.columns.size(), 37U);
                for (u32 c = 0; c < 37; ++c) {
                    Summary::Column expected = {1, 0};
                    double meanLevel = 0;
                    for (u32 i = c * row.range.size() / 37; i < (c + 1) * row.range.size() / 37; ++i) {
                        const bool isPadding = run.outline()->isPadding(row.values[i]);
                        const float level = isPadding ? 0 : run.outline()->level(row.values[i]);
                        ++(isPadding ? expected.padding : std::isnan(level) ? expected.nans : expected.keys);
                        if (!isPadding && !std::isnan(level)) {
                            expected.least = std::min(expected.least, level);
                            expected.greatest = std::max(expected.greatest, level);
                            meanLevel += level;
                        }
                    }
                    const Summary::Column& column = summary.columns[c];
                    QCOMPARE(std::tuple(column.keys, column.nans, column.padding),
                             std::tuple(expected.keys, expected.nans, expected.padding));
                    if (column.keys == 0)
                        continue;
                    QVERIFY(std::abs(column.least - expected.least) < 1e-5 &&
                            std::abs(column.greatest - expected.greatest) < 1e-5);
                    const std::span density = std::span(summary.density).subspan(c * 16, 16);
                    QCOMPARE(std::accumulate(density.begin(), density.end(), 0U), column.keys);
                    for (u32 level = 0; level < 16; ++level)
                        meanLevel -= density[level] * (level + 0.5) / 16;
                    QVERIFY(std::abs(meanLevel) <= column.keys * 0.501 / 16);
                }
            }
        }
    }

    void oneOutlierAmongAMillionIsInTheSummary() {
        std::vector<int> keys(1 << 20, 5);
        keys.front() = 0;
        keys.back() = 1000;
        BuiltInRun run({test::keysOf(keys), "merge"}, backend_);
        const Summary summary = run.row(0, {{0, none}, 200, 800}).summary.value_or(Summary());
        QCOMPARE(summary.columns.back().greatest, 1.0F);
        QCOMPARE(summary.density.back(), 1U);
        QVERIFY(summary.columns[798].greatest < 0.01F);
        QCOMPARE(run.locate(1, 0), 0U);
        QCOMPARE(run.locate(20, (1 << 20) - 1), (1U << 20) - 1);
    }

    void descentsFallToZero() {
        BuiltInRun run({test::keysOf<int>({4, 3, 1, 2, 0}), "merge"}, backend_);
        run.measure();
        std::vector<u64> descents;
        for (const PassMetrics& pass : run.metrics())
            descents.push_back(pass.counts.value_or(Counts()).descents);
        QCOMPARE(descents, (std::vector<u64>{3, 2, 1, 0}));
    }

    void theCpuNeverReportsACopyTime() {
        BuiltInRun run({test::keysOf<int>({2, 1}), "merge"}, openCpuBackend());
        run.measure();
        QVERIFY(run.metrics()[1].kernelMs && !run.metrics()[1].copyMs);
        QCOMPARE(run.outline()->backend->name(), "cpu");
    }
};

SORTSCOPE_TEST(TimelineTest)
#include "timeline_test.moc"
