#include "core/keys/generate.h"
#include "core/model/kernel_source.h"
#include "core/sorts/algorithms/best_networks.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/cpu/cpu_backend.h"
#include "tests/support/harness.h"
#include "tests/ui/views/scenes.h"
#include "ui/scene/painter.h"
#include "ui/views/array/lanes.h"
#include "ui/views/network/wire_diagram.h"

#include <QTest>

#include <algorithm>
#include <cmath>

namespace sortscope::test {
namespace {

ViewState bare(Cursor cursor, double phase = 1) {
    return {.cursor = cursor, .phase = phase, .showCaption = false, .showLegend = false};
}

/// The bold labels, which are the keys, from left to right.
QString keysAcross(const Scene& scene) {
    std::vector<Text> texts = shapesOf<Text>(scene);
    std::ranges::stable_sort(texts, {}, [](const Text& text) { return text.anchor.x(); });
    QStringList keys;
    for (const Text& text : texts)
        if (text.face == Face::Bold)
            keys << text.text;
    return keys.join(u' ');
}

double xOf(const Scene& scene, const QString& label) {
    for (const Text& text : shapesOf<Text>(scene))
        if (text.text == label && text.face == Face::Bold)
            return text.bounds().center().x();
    return std::nan("");
}

bool mentions(const Scene& scene, const QString& words) {
    return textsOf(scene).join(u' ').contains(words);
}

} // namespace

class ViewsTest : public QObject {
    Q_OBJECT

    const Theme& light = theme(ThemeKind::Light);

private slots:
    void aPassPlaysInThreeBeats() {
        BuiltInRun run = runOf("bitonic", {50, 30, 80, 10});
        const auto arcsIn = [](const Scene& scene, QColor color) {
            return std::ranges::count(shapesOf<Curve>(scene), color, [](const Curve& arc) { return arc.pen.color; });
        };
        const Scene pairs = sceneOf(run, ViewKind::Array, bare({1}, pairsShownPhase));
        QCOMPARE(keysAcross(pairs), "50 30 80 10");
        QCOMPARE(arcsIn(pairs, light.muted), 2);
        const Scene verdicts = sceneOf(run, ViewKind::Array, bare({1}, verdictsShownPhase));
        QCOMPARE(keysAcross(verdicts), "50 30 80 10");
        QCOMPARE(arcsIn(verdicts, light.action), 1);
        QCOMPARE(arcsIn(verdicts, light.faint), 1);
        const Scene moved = sceneOf(run, ViewKind::Array, bare({1}));
        QCOMPARE(keysAcross(moved), "30 50 80 10");

        const double halfWay = xOf(sceneOf(run, ViewKind::Array, bare({1}, (verdictsShownPhase + 1) / 2)), "50");
        QVERIFY(std::abs(halfWay - (xOf(pairs, "50") + xOf(moved, "50")) / 2) < 0.5);
    }

    void aBucketSortNamesTheSidesOfItsTablesAndShowsItsCopy() {
        BuiltInRun run = runOf("radix-msd", generate("small", 32));
        for (const u32 count : {1, 10}) {
            const QStringList texts = textsOf(sceneOf(run, ViewKind::Array, bare({count})));
            QVERIFY(texts.contains("bucket 3") && texts.contains("block"));
            QCOMPARE(texts.contains("read") && texts.contains("written"), count == 10);
        }
        // One bucket has 14 keys, and is split again.
        QCOMPARE(shapesOf<Curve>(sceneOf(run, ViewKind::Array, bare({10}))).size(), std::size_t{14});
        QVERIFY(mentions(sceneOf(run, ViewKind::Array, bare({1, 0})), "counters of block 0"));
    }

    void anOutputIsNotDoneBeforeItsKeysArrive() {
        BuiltInRun run = runOf("radix-msd", generate("random", 32), {{"gather", 1}, {"tile", 16}});
        const auto isDone = [&](Cursor cursor) {
            return textsOf(sceneOf(run, ViewKind::Array, {.cursor = cursor, .phase = 1})).contains("done");
        };
        QVERIFY(!isDone({4, 0}));
        QVERIFY(isDone({4}));
    }

    void arcsPointWhereTheLargerKeyGoes() {
        BuiltInRun run = runOf("bitonic", {50, 30, 80, 10});
        const Scene scene = sceneOf(run, ViewKind::Array, bare({1}));
        std::vector<std::pair<int, int>> arcs;
        for (const Curve& arc : shapesOf<Curve>(scene))
            arcs.emplace_back(scene.indexAt(arc.from), scene.indexAt(arc.to));
        std::ranges::sort(arcs);
        QCOMPARE(arcs, (std::vector<std::pair<int, int>>{{0, 1}, {3, 2}}));
    }

    void theCaptionHoldsItsOutcomeBack() {
        BuiltInRun run = runOf("bitonic", {50, 30, 80, 10});
        QVERIFY(!sceneOf(run, ViewKind::Array, {.cursor = {1}, .phase = pairsShownPhase}).caption.contains("1 of 2"));
        QVERIFY(sceneOf(run, ViewKind::Array, {.cursor = {1}}).caption.contains("1 of 2"));
    }

    void predictingHidesLaterRows() {
        BuiltInRun run = runOf("bitonic", {50, 30, 80, 10});
        ViewState state = bare({2}, pairsShownPhase);
        QCOMPARE(textsOf(sceneOf(run, ViewKind::Passes, state)).count("50"), 4);
        state.hideFuture = true;
        QCOMPARE(textsOf(sceneOf(run, ViewKind::Passes, state)).count("50"), 2);
    }

    void equalKeysAreTaggedInInputOrder() {
        BuiltInRun run = runOf("odd-even", Dataset{std::vector<double>{7, 0.0, 7, -0.0, 3}});
        std::vector<Text> texts = shapesOf<Text>(sceneOf(run, ViewKind::Array, bare({5})));
        std::erase_if(texts, [&](const Text& text) { return text.color != light.ink; });
        std::ranges::stable_sort(texts, {}, [](const Text& text) { return text.anchor.x(); });
        QString row;
        for (const Text& text : texts)
            row += text.text;
        QCOMPARE(row, "0a-0b37a7b");
    }

    void labelsOnTwoLinesReachBothEnds() {
        std::vector<std::int32_t> keys(16);
        std::iota(keys.begin(), keys.end(), 1000000000);
        BuiltInRun run = runOf("bitonic", keys);
        const QStringList texts = textsOf(sceneOf(run, ViewKind::Array, bare({0}), {.size = {900, 400}}));
        for (const std::int32_t key : keys)
            QVERIFY2(texts.contains(QString::number(key)), qPrintable(QString::number(key)));
    }

    void insideAPassTheTargetHoldsOnlyWhatIsWritten() {
        BuiltInRun merge = runOf("merge", {50, 30, 80, 10});
        QCOMPARE(textsOf(sceneOf(merge, ViewKind::Array, bare({2, 0, 0}))).count("80"), 1);
        QCOMPARE(textsOf(sceneOf(merge, ViewKind::Array, bare({2, 0}))).count("80"), 2);

        // This scatter reads a copy of the array, and writes the array itself.
        std::vector<std::int32_t> keys(16);
        std::iota(keys.rbegin(), keys.rend(), 70);
        BuiltInRun quick = runOf("quick3", keys);
        QCOMPARE(quick.outline()->passes[3].detail, "scatter");
        QCOMPARE(textsOf(sceneOf(quick, ViewKind::Array, bare({3, 0}))).count("80"), 1);
        QVERIFY(mentions(sceneOf(quick, ViewKind::Array, bare({3})), "second buffer read"));
    }

    void aThreadThatIsRecordedInPartSaysSo() {
        BuiltInRun run = runOf("quick", generate("random", 5000));
        QVERIFY(mentions(sceneOf(run, ViewKind::Threads, bare({1})), "only indices 0 to "));
        const Scene step = sceneOf(run, ViewKind::Array, {.cursor = {1, 0}}, {.range = {0, 32}});
        QVERIFY(step.caption.endsWith("among the keys in view."));
        BuiltInRun small = runOf("quick", generate("random", 50));
        QVERIFY(!mentions(sceneOf(small, ViewKind::Threads, bare({1})), "only indices"));
    }

    void oddKeysKeepTheirOwnLabels() {
        BuiltInRun wide = runOf("merge", Dataset{std::vector<std::int64_t>{9007199254740993, 9007199254740992}});
        const QStringList labels = textsOf(sceneOf(wide, ViewKind::Array, bare({0})));
        QVERIFY(labels.contains("9007199254740993") && labels.contains("9007199254740992"));

        BuiltInRun floats = runOf("bitonic", Dataset{std::vector<double>{NAN, -2.5, INFINITY}});
        const Scene scene = sceneOf(floats, ViewKind::Array, bare({3}));
        QCOMPARE(keysAcross(scene), "-2.5 inf nan");
        QVERIFY(textsOf(scene).contains("pad"));
    }

    void negativeKeysHangBelowZero() {
        BuiltInRun run = runOf("odd-even", {-10, 30});
        const std::vector<Box> boxes = shapesOf<Box>(sceneOf(run, ViewKind::Array, bare({0})));
        const auto negative = std::ranges::find(boxes, light.key(0), &Box::fill);
        const auto positive = std::ranges::find(boxes, light.key(1), &Box::fill);
        QVERIFY(negative != boxes.end() && positive != boxes.end());
        QCOMPARE(negative->rect.top(), positive->rect.bottom());
        QCOMPARE(3 * negative->rect.height(), positive->rect.height());
    }

    void pointsFindElementsAndPasses() {
        BuiltInRun run = runOf("bitonic", {50, 30, 80, 10});
        const ViewRequest doubled{.size = {1600, 900}, .textScale = 2};
        const Scene array = sceneOf(run, ViewKind::Array, bare({1}), doubled);
        const QPointF onFifty(2 * xOf(array, "50"), array.plotRect().center().y());
        QCOMPARE(array.hitAt(onFifty), (Hit{.origin = 0}));
        QVERIFY(std::abs(array.indexAt(onFifty) - 1.5) < 0.01);

        const Scene passes = sceneOf(run, ViewKind::Passes, bare({1}), doubled);
        const QPointF lastRowsFirstCell = passes.plotRect().bottomLeft() + QPointF(20, -passes.plotRect().height() / 8);
        QCOMPARE(passes.hitAt(lastRowsFirstCell), (Hit{.origin = 3, .pass = 3}));
    }

    void passesWithoutTablesLineUp() {
        for (const AlgorithmInfo& algorithm : algorithms()) {
            BuiltInRun run = runOf(algorithm.name, generate("small", algorithm.exampleN));
            const QRectF first = sceneOf(run, ViewKind::Array, {}).plotRect();
            for (u32 pass = 1; pass <= run.outline()->lastPass() && !hasTables(*run.outline()); ++pass) {
                const QRectF plot = sceneOf(run, ViewKind::Array, {.cursor = {pass}}).plotRect();
                QCOMPARE(std::pair(plot.left(), plot.width()), std::pair(first.left(), first.width()));
            }
        }
    }

    void walkingGivesWhatSeekingDoes() {
        for (const char* algorithm : {"bitonic", "quick3"}) {
            for (const ViewKind view : {ViewKind::Array, ViewKind::Passes, ViewKind::Network, ViewKind::Threads}) {
                BuiltInRun walked = runOf(algorithm, generate("small", 100));
                std::shared_ptr<const ViewData> data;
                for (const u32 pass : {0, 1, 2, 3, 4, 5, 4, 3})
                    data = gatherView(walked, {view, pass, {0, none}, {800, 220}, 7}, data.get());
                BuiltInRun sought = runOf(algorithm, generate("small", 100));
                QCOMPARE(renderScene(buildScene(*data, {.cursor = {3}})),
                         renderScene(sceneOf(sought, view, {.cursor = {3}}, {.size = {800, 220}, .selected = 7})));
            }
        }
    }

    void drawnBlocksFollowTheTile() {
        for (const u32 tile : {4U, 8U}) {
            BuiltInRun run = runOf("bitonic-tiled", generate("small", 16), {{"tile", tile}});
            const QStringList texts = textsOf(sceneOf(run, ViewKind::Array, bare({1, 0})));
            // Each is named on its tile, and as the owner of its keys.
            QCOMPARE(texts.filter("block ").size(), 2 * 16 / tile);
            QVERIFY(mentions(sceneOf(run, ViewKind::Source, bare({1})), QStringLiteral("<<<%1, ").arg(16 / tile)));
        }
    }

    void hiddenStateIsDrawn() {
        BuiltInRun radix = runOf("radix", {3, 1, 3, 3, 0, 2, 3, 1}, {{"radix", 4}});
        QVERIFY(mentions(sceneOf(radix, ViewKind::Array, bare({1})),
                         QString::fromStdString(radix.frame(1, {}).buffers[1].info.name)));
        BuiltInRun path = runOf("merge-path", generate("small", 16));
        QVERIFY(mentions(sceneOf(path, ViewKind::Array, bare({2})), "Merge path of"));
        BuiltInRun quick = runOf("quick", generate("small", 24));
        QVERIFY(mentions(sceneOf(quick, ViewKind::Array, {.cursor = {1}}), "pivot element"));
        BuiltInRun argsort = runOf("bitonic-argsort", {50, 30, 80, 10});
        QCOMPARE(textsOf(sceneOf(argsort, ViewKind::Array, bare({4}))).count("50"), 2);
    }

    void theNetworkHasEveryComparator() {
        for (const auto& [algorithm, comparators] :
             {std::pair("bitonic", 80), {"bitonic-tiled", 80}, {"odd-even-merge", 63}, {"network", 60}}) {
            BuiltInRun run = runOf(algorithm, generate("small", 16));
            const Scene scene = sceneOf(run, ViewKind::Network, bare({run.outline()->lastPass()}));
            QCOMPARE(shapesOf<Disc>(scene).size(), comparators);
        }
    }

    void comparatorsInAColumnNeverTouch() {
        for (const std::vector<WirePair>& layer : builtInNetworks().back().layers) {
            const LayerColumns columns = packColumns(layer);
            for (std::size_t a = 0; a < layer.size(); ++a)
                for (std::size_t b = 0; b < a; ++b)
                    QVERIFY(columns.columnOf[a] != columns.columnOf[b] || layer[a].last < layer[b].first ||
                            layer[b].last < layer[a].first);
        }
    }

    void networksThatDifferInOrderAreDrawnAlike() {
        const auto pictureOf = [&](const std::vector<WirePair>& sequence) {
            Scene scene{.size = {400, 200}, .background = light.background};
            const WireDiagram diagram = drawNetwork(scene, {10, 10, 380, 180}, scheduleNetwork(6, sequence), light);
            return diagram.comparatorX.size() == 2 ? renderScene(scene) : QImage();
        };
        const QImage first = pictureOf({{2, 5}, {0, 1}, {4, 5}, {0, 3}});
        QVERIFY(!first.isNull());
        QCOMPARE(pictureOf({{2, 5}, {4, 5}, {0, 1}, {0, 3}}), first);
    }

    void tasksLieUnderTheirRanges() {
        BuiltInRun run = runOf("merge-topdown", {5, 4, 3, 2, 1});
        const Scene scene = sceneOf(run, ViewKind::Tasks, bare({1}));
        std::vector<std::pair<u32, u32>> ranges;
        for (const HitRegion& region : scene.regions) {
            QCOMPARE(qRound(scene.indexAt(region.rect.topLeft())), region.hit.task.begin);
            QCOMPARE(qRound(scene.indexAt(region.rect.topRight())), region.hit.task.end);
            ranges.emplace_back(region.hit.task.begin, region.hit.task.end);
        }
        for (const std::pair<u32, u32>& range : {std::pair(0U, 5U), {0U, 2U}, {2U, 5U}, {3U, 5U}})
            QVERIFY(std::ranges::count(ranges, range) == 1);
    }

    void threadsShowTheirElementsAndModelledCosts() {
        BuiltInRun run = runOf("bitonic", generate("small", 8));
        const Scene scene = sceneOf(run, ViewKind::Threads, {.cursor = {4}});
        for (const char* pair : {"0, 4", "1, 5", "2, 6", "3, 7"})
            QVERIFY2(textsOf(scene).contains(pair), pair);
        QVERIFY(mentions(scene, "modelled"));
    }

    void aConflictCountsFromTheLeastWavefronts() {
        BuiltInRun run = runOf("bitonic-tiled", generate("small", 64), {{"tile", 64}, {"fuse", 1}});
        // Step 0 stores consecutive cells. Step 2 has the stride 2, at which lanes 2 and 10 meet in a bank.
        const Scene copy = sceneOf(run, ViewKind::Threads, {.cursor = {1, 0}});
        QVERIFY(textsOf(copy).contains("none") && !mentions(copy, "-way"));
        const Scene layer = sceneOf(run, ViewKind::Threads, {.cursor = {1, 2}});
        QVERIFY(mentions(layer, "takes 4 wavefronts instead of 2: 2-way bank conflict"));
        QVERIFY(mentions(layer, "lanes 16–31: 2 wavefronts"));
    }

    void aDigitIsShownAsItIsWhenDescending() {
        BuiltInRun run = runOf("radix", Dataset{std::vector<std::int32_t>{11, 12, 13}}, {}, true);
        QString digits;
        for (const Text& text : shapesOf<Text>(sceneOf(run, ViewKind::Array, bare({1}))))
            digits += text.color == light.action ? text.text : "";
        QCOMPARE(digits, "123");
    }

    void sourceLightsTheStepAndScrolls() {
        BuiltInRun run = runOf("bitonic-tiled", generate("small", 16));
        const Frame frame = run.frame(1, {});
        const ViewRequest panel{.size = {320, 240}};
        for (const bool tuned : {false, true}) {
            const KernelSource& source = tuned ? *run.outline()->source->tuned() : *run.outline()->source;
            for (const u32 step : {0U, static_cast<u32>(frame.steps.size()) - 1}) {
                ViewState state = bare({1, step});
                state.showTuned = tuned;
                const Scene scene = sceneOf(run, ViewKind::Source, state, panel);
                QCOMPARE(mentions(scene, "same passes as the tuned kernel"), !tuned);
                const QString number = QString::number(source.find(frame.info(), frame.steps[step]).lines.begin + 1);
                const std::vector<Text> texts = shapesOf<Text>(scene);
                const auto line = std::ranges::find(texts, number, &Text::text);
                QVERIFY(line != texts.end());
                QVERIFY(std::ranges::any_of(shapesOf<Box>(scene),
                                            [&](const Box& box) { return box.rect.contains(line->anchor); }));
                state.scroll = scene.leastScroll;
                QVERIFY(mentions(sceneOf(run, ViewKind::Source, state, panel), tuned ? "struct" : "#include"));
            }
        }
    }

    void cpuTimesAreNamedAsSuch() {
        BuiltInRun run({std::make_shared<Dataset>(generate("small", 16))}, openCpuBackend());
        QVERIFY(mentions(sceneOf(run, ViewKind::Metrics, bare({3})), "Kernel time on the CPU"));
    }

    void rampsRunFromLightToDarkOrBack() {
        for (const Theme& colors : themes()) {
            const int direction = qGray(colors.key(1).rgb()) > qGray(colors.key(0).rgb()) ? 1 : -1;
            for (int step = 1; step <= 10; ++step)
                QVERIFY(direction *
                            (qGray(colors.key(step / 10.0F).rgb()) - qGray(colors.key((step - 1) / 10.0F).rgb())) >
                        5);
        }
    }
};

SORTSCOPE_TEST(ViewsTest)

} // namespace sortscope::test

#include "views_test.moc"
