// The pictures of threads at work: the schedule, the owners in the array, and ticks.

#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"
#include "tests/support/harness.h"
#include "tests/support/programs.h"
#include "tests/ui/views/scenes.h"
#include "ui/scene/painter.h"
#include "ui/views/array/owners.h"
#include "ui/views/schedule/time_plot.h"

#include <QTest>

#include <algorithm>

namespace sortscope::test {
namespace {

/// The share of the lanes' pixels that have a colour. Clicks on a launch give where they lie.
double shareOfLanes(const Scene& scene, QColor color) {
    QRectF lanes;
    for (const HitRegion& region : scene.regions)
        lanes |= region.rect.adjusted(0, 23, 0, 0);
    const QImage image = renderScene(scene).copy(lanes.toRect());
    int count = 0;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            count += image.pixel(x, y) == color.rgb();
    return 1.0 * count / (image.width() * image.height());
}

Scene wholeSchedule(Run& run) {
    return sceneOf(run, ViewKind::Schedule, {{run.outline()->lastPass()}});
}

bool hasTextWith(const Scene& scene, const QString& part) {
    return !textsOf(scene).filter(part).isEmpty();
}

} // namespace

class ScheduleTest : public QObject {
    Q_OBJECT

    const LaneColors colors_{theme(ThemeKind::Light)};

private slots:
    void theBusyAreaIsTheUtilisation_data() {
        QTest::addColumn<QString>("algorithm");
        QTest::addColumn<u32>("n");
        for (const char* algorithm : {"merge", "merge-path", "quick", "bitonic", "radix"})
            for (const u32 n : {32U, 8192U})
                QTest::addRow("%s %u", algorithm, n) << algorithm << n;
    }

    void theBusyAreaIsTheUtilisation() {
        QFETCH(QString, algorithm);
        QFETCH(u32, n);
        BuiltInRun run = runOf(algorithm.toStdString(), generate("random", n));
        const Scene scene = wholeSchedule(run);
        const double used =
            readClock(*run.outline(), run.metrics(), {1, run.outline()->lastPass() + 1}).value().utilisation().value();
        // The gaps between lanes and launches take some of it, and thin bars are drawn thicker.
        const double drawn = shareOfLanes(scene, colors_.busy);
        QVERIFY2(drawn > 0.55 * used && drawn < used + 0.03, qPrintable(QString("%1 for %2").arg(drawn).arg(used)));
        QVERIFY(hasTextWith(scene, "modelled"));
    }

    void lanesThatStopEarlyAreMasked() {
        BuiltInRun even = runOf("merge", generate("random", 32));
        BuiltInRun ragged = runOf("quick", generate("random", 32));
        QCOMPARE(shareOfLanes(wholeSchedule(even), colors_.masked), 0);
        QVERIFY(shareOfLanes(wholeSchedule(ragged), colors_.masked) > 0.02);
    }

    void twoRunsShareOneTimeScale() {
        BuiltInRun naive = runOf("merge", generate("random", 64));
        BuiltInRun shared = runOf("merge-path", generate("random", 64));
        const auto widthOf = [](Run& run, Run& other) {
            const auto data = gatherView(run, {ViewKind::Schedule, 1, {0, none}, {1280, 720}});
            const Scene scene = buildScene(*besideRun(data, other, {}, true), {});
            const u64 span = readClock(*run.outline(), run.metrics(), {1, run.outline()->lastPass() + 1}).value().span;
            return layoutFault(scene).isEmpty()
                       ? (scene.regions.back().rect.right() - scene.regions.front().rect.left()) /
                             static_cast<double>(span)
                       : 0;
        };
        QVERIFY(widthOf(naive, shared) > 1);
        QCOMPARE(widthOf(shared, naive), widthOf(naive, shared));
    }

    void predictingHidesTheLaterLaunches() {
        BuiltInRun run = runOf("quick", generate("random", 32));
        const Scene scene =
            sceneOf(run, ViewKind::Schedule, {.cursor = {3}, .phase = pairsShownPhase, .hideFuture = true});
        QCOMPARE(scene.regions.size(), 2);
        QVERIFY(hasTextWith(scene, "Up to pass 2") && !hasTextWith(scene, "Pass 3: work"));
    }

    void saysWhereAProgramWasNotLogged() {
        auto capture =
            std::make_shared<Capture>(*runProgram({.paths = {dataPath("programs/merge_runs.cu").toStdString()}}));
        capture->launches.back().isLogged = false;
        const auto run = programRun(std::make_shared<ProgramRecording>(capture)).open(nullptr, 0, {});
        const Scene scene = wholeSchedule(*run);
        QVERIFY(hasTextWith(scene, QString("Pass %1 was not logged").arg(run->outline()->lastPass())));
        QVERIFY(!hasTextWith(scene, "Whole run") && hasTextWith(scene, "Up to pass"));
    }

    void everyAlgorithmNamesOwnersThatTouchedTheirCells() {
        for (const AlgorithmInfo& algorithm : algorithms()) {
            BuiltInRun run = runOf(algorithm.name, generate("small", algorithm.exampleN));
            for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
                const Frame frame = run.frame(pass, {});
                const Owners owners = findOwners(frame, momentAt(frame, {pass}));
                QVERIFY2(!owners.threads.empty() || !movesElements(frame.info().shape), algorithm.name.c_str());
                for (const OwnedStretch& stretch : owners.threads)
                    for (u32 column = stretch.columns.begin; column < stretch.columns.end; ++column)
                        QVERIFY(std::ranges::any_of(frame.events, [&](const Event& event) {
                            return event.block == stretch.block && event.thread == stretch.thread &&
                                   frame.buffers[event.buffer].info.anchor + event.index == column;
                        }));
            }
        }
    }

    void mergePathGivesEachThreadAnEqualShare() {
        BuiltInRun run = runOf("merge-path", generate("small", 32), {{"tile", 8}, {"items", 2}});
        const Frame frame = run.frame(5, {});
        const Owners owners = findOwners(frame, momentAt(frame, {5}));
        QCOMPARE(owners.blocks.size(), 4);
        QCOMPARE(owners.threads.size(), 16);
        for (u32 share = 0; share < 16; ++share) {
            const OwnedStretch& stretch = owners.threads[share];
            QVERIFY(stretch.columns == (Range{2 * share, 2 * share + 2}) &&
                    4 * stretch.block + stretch.thread == share);
        }
        const Scene scene = sceneOf(run, ViewKind::Array, {{5}});
        QVERIFY(hasTextWith(scene, "block 3"));
    }

    void aSummaryNamesItsBlocks() {
        BuiltInRun run = runOf("bitonic-tiled", generate("random", 8192), {{"tile", 1024}});
        QVERIFY(hasTextWith(sceneOf(run, ViewKind::Array, {{1}}), "block 7"));
    }

    void aTickMarksTheCellOfEveryThread() {
        BuiltInRun run = runOf("bitonic", {8, 7, 5, 6, 1, 2, 4, 3});
        const auto framesAt = [&](u32 tick, QColor color) {
            return std::ranges::count_if(
                shapesOf<Box>(
                    sceneOf(run, ViewKind::Array, {.cursor = {1, 0, std::nullopt, tick}, .showLegend = false})),
                [&](const Box& box) { return box.outline.color == color; });
        };
        // All four threads load, and the two whose keys are out of order store.
        QCOMPARE(framesAt(0, theme(ThemeKind::Light).focus), 4);
        QCOMPARE(framesAt(2, theme(ThemeKind::Light).action), 2);
    }
};

SORTSCOPE_TEST(ScheduleTest)

} // namespace sortscope::test

#include "schedule_test.moc"
