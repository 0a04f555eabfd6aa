// What a pass is about gets the room, and can be read off the picture.

#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"
#include "tests/support/cuda_programs.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"
#include "tests/ui/views/scenes.h"
#include "ui/views/array/merge_trace.h"
#include "ui/views/array/step_flow.h"

#include <QRegularExpression>
#include <QTest>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace sortscope::test {
namespace {

/// A presentation on a screen of 1280x720, above a note of three lines.
const ViewRequest aboveANote{.size = {1280, 600}, .textScale = 720.0 / 560};

/// The texts to the right of a name, on its line.
QString lineAfter(const Scene& scene, const QString& name) {
    const std::vector<Text> texts = shapesOf<Text>(scene);
    const auto named = std::ranges::find(texts, name, &Text::text);
    QStringList line;
    for (const Text& text : texts)
        if (named != texts.end() && text.anchor.x() > named->anchor.x() &&
            std::abs(text.anchor.y() - named->anchor.y()) < 0.5)
            line << text.text;
    return line.join(' ');
}

QString cutTexts(const Scene& scene) {
    QStringList cut;
    for (const QString& text : textsOf(scene))
        if (text.endsWith(u'…') || text.startsWith("no room"))
            cut << scene.title + ": " + text;
    return cut.join('\n');
}

} // namespace

class SubjectTest : public QObject {
    Q_OBJECT

private slots:
    void anIdleLaneIsOneLine() {
        for (const AlgorithmInfo& algorithm : algorithms()) {
            BuiltInRun run = runOf(algorithm.name, generate("small", algorithm.exampleN));
            for (u32 pass = 0; pass <= run.outline()->lastPass(); ++pass) {
                const Frame frame = run.frame(pass, {});
                const auto used = std::ranges::count_if(frame.buffers, [](const BufferState& buffer) {
                    return !buffer.info.isAside() && buffer.info.space == MemorySpace::Global;
                });
                const Scene scene = sceneOf(run, ViewKind::Array, {{pass}}, aboveANote);
                QCOMPARE(textsOf(scene).filter("(idle)").size(), std::ssize(run.outline()->arrays) - used);
                QVERIFY(used > 1 || scene.regions.front().rect.height() > 0.55 * scene.axis.rect.height());
            }
        }
    }

    void nothingIsCutOrLeftOutInAPresentation() {
        for (const AlgorithmInfo& algorithm : algorithms()) {
            BuiltInRun run = runOf(algorithm.name, generate("small", 27));
            for (u32 pass = 0; pass <= lesser(run.outline()->lastPass(), 8); ++pass) {
                QCOMPARE(cutTexts(sceneOf(run, ViewKind::Array, {{pass}}, aboveANote)), "");
                QCOMPARE(cutTexts(sceneOf(run, ViewKind::Threads, {{pass}}, aboveANote)), "");
            }
        }
    }

    void aFindingIsWholeBesideTheCode() {
        const auto run = runCuda("missing_barrier.cu");
        const Frame frame = run->frame(1, {});
        for (const QSizeF size : {QSizeF(420, 330), QSizeF(540, 440), QSizeF(700, 560)}) {
            for (const Cursor& cursor : {Cursor{1}, cursorAt(frame, frame.findings.at(0).event)}) {
                const Scene scene = sceneOf(*run, ViewKind::Array, {cursor}, {.size = size});
                const QString words = textsOf(scene).join(' ');
                QVERIFY2(words.contains(QRegularExpression(R"(Race on tile\[1\]: [^…]*(come first|event \d+\)))")),
                         qPrintable(words));
            }
        }
        QVERIFY(textsOf(sceneOf(*run, ViewKind::Source, {{1}})).contains("missing_barrier.cu"));
    }

    void thePathIsTheStableMergeAndMeetsEverySearch() {
        for (u32 seed = 0; seed < 12; ++seed) {
            const bool descending = seed % 2 == 1;
            const auto keys =
                awkwardKeys("few-distinct", 20 + 9 * seed, seed % 3 == 0 ? KeyType::Float32 : KeyType::Int64, seed);
            BuiltInRun run({keys, "merge-path", {}, descending}, backendUnderTest());
            const std::vector<u32> order = stableOrder(*keys, descending);
            for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
                const Frame frame = run.frame(pass, {});
                const auto trace = traceMerge(frame, momentAt(frame, {pass}), seed);
                if (!trace)
                    continue;
                QCOMPARE(trace->path.size(), trace->total() + 1);
                auto place = order.begin();
                for (u32 step = 0; step < trace->total(); ++step) {
                    const MergeTrace::Point at = trace->path[step];
                    const bool goesDown = trace->path[step + 1].left > at.left;
                    place = std::find(place, order.end(),
                                      trace->origins[goesDown ? at.left : trace->left.size() + at.right]);
                    QVERIFY(place != order.end());
                }
                for (const MergeTrace::Share& share : trace->shares)
                    QVERIFY(share.isFound() && trace->path[share.diagonal].left == share.low);
            }
        }
    }

    void theGridHasItsKeysBlockAndBounds() {
        // Runs of 10, 30, 50, 70 and 20, 40, 60, 80. The search along diagonal 4 first compares 50 with 40.
        BuiltInRun run = runOf("merge-path", {10, 30, 50, 70, 20, 40, 60, 80}, {{"tile", 4}, {"items", 2}});
        const Scene scene = sceneOf(run, ViewKind::Array, {{2}}, aboveANote);
        const QStringList texts = textsOf(scene);
        QVERIFY(texts.contains("Merge path of 4 + 4 keys, searched by block 0") && texts.contains("tile 1: (2, 2)"));
        QVERIFY(texts.count("30") == 2 && texts.count("60") == 2);
        QVERIFY(scene.axis.rect.right() < 0.55 * scene.size.width());
        const Frame frame = run.frame(2, {});
        const auto probe =
            static_cast<u32>(std::ranges::find(frame.events, EventKind::Search, &Event::kind) - frame.events.begin());
        QVERIFY(textsOf(sceneOf(run, ViewKind::Array, {cursorAt(frame, probe - 1)}))
                    .contains("T1 searches diagonal 4: low = 0, high = 4"));
        QVERIFY(textsOf(sceneOf(run, ViewKind::Array, {cursorAt(frame, probe)}))
                    .contains("T1 searches diagonal 4: low = 0, high = 2"));
        QVERIFY(textsOf(sceneOf(run, ViewKind::Array, {{3}}, {.selected = 7}))
                    .contains("Merge path of block 1: 2 + 2 keys"));

        BuiltInRun large = runOf("merge-path", generate("random", 20000), {{"ways", 2}});
        const auto summary = gatherView(large, {ViewKind::Array, 2, {0, none}, {1280, 720}});
        QVERIFY(summary->frame->steps.empty() && !textsOf(buildScene(*summary, {{2}})).filter("Merge path of").empty());
    }

    void aDigitHasItsColourAndItsBucketAStart() {
        const std::vector<std::int32_t> keys = {53, 27, 91, 34, 72, 17, 58, 23, 94, 31, 77, 12};
        BuiltInRun run = runOf("radix", keys);
        for (const u32 pass : {2, 3}) {
            const Scene scene = sceneOf(run, ViewKind::Array, {.cursor = {pass}, .showLegend = false}, aboveANote);
            QCOMPARE(lineAfter(scene, "digit"), "0 1 2 3 4 5 6 7 8 9");
            QCOMPARE(lineAfter(scene, "bucket start"), "0 0 2 4 6 8 8 8 11 12");
            for (int digit = 0; digit < 10; ++digit)
                QCOMPARE(
                    std::ranges::count(shapesOf<Box>(scene), theme(ThemeKind::Light).digit(digit / 9.0F), &Box::fill),
                    1 + std::ranges::count(keys, digit, [](int key) { return key % 10; }));
        }
        QVERIFY(textsOf(sceneOf(run, ViewKind::Array, {{3}}, {.selected = 10}))
                    .join(' ')
                    .contains("77 goes to 8 + 2 + 0 = 10"));

        std::vector<std::int32_t> many(1 << 14);
        std::iota(many.begin(), many.end(), 0);
        BuiltInRun large = runOf("radix", many);
        const Scene summary = sceneOf(large, ViewKind::Array, {{3}}, aboveANote);
        QVERIFY(lineAfter(summary, "bucket start").contains("8,192 "));
        const QImage written = shapesOf<Raster>(summary).at(1).image;
        QCOMPARE(written.pixelColor(0, written.height() - 1), theme(ThemeKind::Light).digit(0));
    }

    void everyBankThatIsTouchedHasALine() {
        for (const auto& [type, words] : {std::pair(KeyType::Int32, 2), {KeyType::Int64, 4}}) {
            BuiltInRun run = runOf("bitonic-tiled", generate("small", 64, type), {{"tile", 64}});
            // At the stride 1, the 32 lanes load every other cell, so two of them meet in each bank that is used.
            std::multiset<double> ends;
            const Scene scene = sceneOf(run, ViewKind::Threads, {{1, 1}}, aboveANote);
            for (const Line& line : shapesOf<Line>(scene))
                if (line.pen.color == theme(ThemeKind::Light).action)
                    ends.insert(line.points.back().x());
            QCOMPARE(std::ssize(ends), 32 * words);
            QVERIFY(std::ranges::all_of(ends, [&](double x) { return ends.count(x) == 2; }));
            QVERIFY(textsOf(scene).contains("2-way conflict") && textsOf(scene).join(' ').contains("plain layout"));
        }
    }

    void aLongTableShowsTheCellsThatAreLoaded() {
        const Scene scene = sceneOf(*runCuda("play/strided_copy.cu"), ViewKind::Array,
                                    {.cursor = {1}, .showLegend = false}, aboveANote);
        const Theme& light = theme(ThemeKind::Light);
        QStringList loaded;
        for (const Box& box : shapesOf<Box>(scene))
            for (const Text& text : shapesOf<Text>(scene))
                if (box.fill == mix(light.panel, light.shared, 0.45) && box.rect.contains(text.anchor) &&
                    text.size >= 18)
                    loaded << text.text;
        QCOMPARE(loaded.join(' '), "1000 1003 1006 1009 1012 1015 1018 1021");
    }

    void aScanIsDrawnAsInATextbook() {
        const auto run = runCuda("play/scans.cu");
        for (const auto& [pass, additions] : {std::pair(1U, 49), {2U, 26}}) {
            const Frame frame = run->frame(pass, {});
            const StepFlow flow = traceSteps(frame, momentAt(frame, {pass}), 0).value();
            const auto numberAt = [&](StepFlow::Cell cell) {
                const StepFlow::Strip& strip = flow.strips[cell.strip];
                return std::stoi(frame.buffers[strip.buffer].info.tableText(strip.values[cell.column]));
            };
            std::map<StepFlow::Cell, int> sums;
            for (const StepFlow::Edge& edge : flow.edges)
                sums[edge.to] += numberAt(edge.from);
            for (const auto& [cell, sum] : sums)
                QCOMPARE(numberAt(cell), sum);
            QCOMPARE(std::ssize(flow.edges) - std::ssize(sums), additions);
            const Scene scene = sceneOf(*run, ViewKind::Array, {{pass}}, aboveANote);
            QVERIFY(lineAfter(scene, "out").endsWith("3 4 11 11 15 16 22 25 27 29 34 35 35 39 42 43"));
        }
    }
};

SORTSCOPE_TEST(SubjectTest)

} // namespace sortscope::test

#include "subject_test.moc"
