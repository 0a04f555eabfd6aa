// The pictures of a user's own program.

#include "tests/support/cuda_programs.h"
#include "tests/support/harness.h"
#include "tests/ui/views/scenes.h"

#include <QTest>

#include <algorithm>
#include <set>

namespace sortscope::test {
namespace {

/// At the event of the first finding, or else at its pass.
Scene sceneOfFinding(Run& run, ViewKind kind) {
    const Frame frame = run.frame(run.outline()->program->findings.at(0).pass, {});
    const u32 event = frame.findings.at(0).event;
    return sceneOf(run, kind, {event == none ? Cursor{frame.pass} : cursorAt(frame, event)});
}

/// The frame that marks a finding's cells.
QRectF findingFrame(const Scene& scene) {
    for (const Box& box : shapesOf<Box>(scene))
        if (box.outline.color == theme(ThemeKind::Light).action && box.fill.alpha() < 64 && box.outline.width >= 2)
            return box.rect;
    return {};
}

bool showsText(const Scene& scene, const QString& part) {
    return !textsOf(scene).filter(part).isEmpty();
}

} // namespace

class ProgramsTest : public QObject {
    Q_OBJECT

private slots:
    void nothingOverlapsOrIsCutOff_data() {
        QTest::addColumn<QString>("program");
        for (const char* program :
             {"missing_barrier",      "no_padding",        "radix_split",           "warp_shuffle",
              "equal_ranks",          "too_few_threads",   "race_across_blocks",    "divergent_barrier",
              "endless_loop",         "block_too_large",   "play/structs",          "play/argsort",
              "play/tile_padding",    "play/two_tiles",    "play/rank_sort",        "play/radix_atomics",
              "play/device_launches", "play/no_keys",      "play/no_keys EXTRA=1",  "play/no_launches",
              "play/pairs N=128",     "play/odd_even N=1", "play/two_tiles N=4096", "play/scans"})
            QTest::newRow(program) << program;
    }

    void nothingOverlapsOrIsCutOff() {
        QFETCH(QString, program);
        const QStringList words = program.split(' ');
        const auto run = runCuda(words[0] + ".cu",
                                 words.size() > 1 ? std::vector{words[1].toStdString()} : std::vector<std::string>());
        const Outline& outline = *run->outline();
        const u32 faulty = outline.program->findings.empty() ? 1 : outline.program->findings.front().pass;
        QStringList faults;
        for (const ViewInfo& view : views())
            for (const auto& [pass, size] : {std::pair(0U, QSizeF(1024, 576)), std::pair(faulty, QSizeF(1024, 576)),
                                             std::pair(faulty, QSizeF(700, 200)), std::pair(none, QSizeF(1500, 900))})
                faults << faultAtAnyCursor(*gatherView(*run, {view.kind, pass, {0, none}, size}), {});
        faults.removeAll(QString());
        QCOMPARE(faults.join('\n'), QString());
    }

    void aRaceShowsItsCellAndBothLines() {
        const auto run = runCuda("missing_barrier.cu");
        const Scene scene = sceneOfFinding(*run, ViewKind::Array);
        const Finding& race = run->outline()->program->findings.front();
        const QString read = QStringLiteral("T0 reads, line %1").arg(race.other.line.number);
        const QString write = QStringLiteral("T1 writes, line %1").arg(race.witness.line.number);
        for (const QString& text : QStringList{"Race on tile[1]", read, write, "tile[t] = tile[partner];"})
            QVERIFY2(showsText(scene, text), qPrintable(text));
        QCOMPARE(static_cast<int>(scene.indexAt(findingFrame(scene).center())), 1);
        QVERIFY(showsText(sceneOf(*run, ViewKind::Array, {{1}}), read + "; " + write));
        QVERIFY(!showsText(sceneOf(*run, ViewKind::Array, {{0}}), "Race"));
        QVERIFY(textsOf(sceneOfFinding(*run, ViewKind::Source)).contains("T1 writes"));
    }

    void anIndexPastTheEndIsDrawnThere() {
        const Scene scene = sceneOfFinding(*runCuda("no_padding.cu"), ViewKind::Array);
        QVERIFY(textsOf(scene).contains("[11]"));
        QVERIFY(findingFrame(scene).left() >= scene.axis.rect.right());
        QVERIFY(textsOf(sceneOfFinding(*runCuda("play/no_keys.cu", {"EXTRA=1"}), ViewKind::Array)).contains("[32]"));
    }

    void untouchedCellsAreMarked() {
        const Scene scene = sceneOfFinding(*runCuda("too_few_threads.cu"), ViewKind::Cells);
        QCOMPARE(qRound(scene.indexAt(findingFrame(scene).topLeft())), 16);
        QCOMPARE(qRound(scene.indexAt(findingFrame(scene).topRight())), 32);
        // Only the keys that a thread copied have arrows.
        QCOMPARE(std::ranges::count_if(shapesOf<Curve>(scene),
                                       [](const Curve& curve) { return curve.from.y() != curve.to.y(); }),
                 16);
    }

    void arraysHaveTheirNamesAndNumbers() {
        const QStringList tiles = textsOf(sceneOf(*runCuda("play/two_tiles.cu"), ViewKind::Array, {{1, 1}}));
        QVERIFY(tiles.contains("ping") && tiles.contains("pong"));
        QVERIFY(textsOf(sceneOf(*runCuda("play/rank_sort.cu"), ViewKind::Array, {{1, 1}})).contains("all"));
        const Scene lanes = sceneOf(*runCuda("warp_shuffle.cu"), ViewKind::Array, {{1, 1}});
        QVERIFY(textsOf(lanes).contains("registers"));
        QVERIFY(shapesOf<Curve>(lanes).size() >= 32);
        for (const auto& [file, label] : {std::pair("play/pairs.cu", "values"), std::pair("play/no_keys.cu", "sums")}) {
            const auto run = runCuda(file, {"N=12"});
            const QStringList texts = textsOf(sceneOf(*run, ViewKind::Array, {{run->outline()->lastPass()}}));
            const QString numbers = qs(run->outline()->program->output).section(label, 1).trimmed();
            QVERIFY2(texts.join(' ').contains(numbers), qPrintable(numbers));
        }
    }

    void metricsHaveNoTimes() {
        const auto run = runCuda("merge_runs.cu");
        QVERIFY(viewApplies(ViewKind::Metrics, *run->outline()));
        const Scene scene = sceneOf(*run, ViewKind::Metrics, {{1}});
        QVERIFY(showsText(scene, "Comparisons"));
        QVERIFY(!showsText(scene, "Kernel time") && !showsText(scene, "µs"));
    }

    void theSourceLightsTheLineOfEachEvent() {
        const auto run = runCuda("bitonic_tile.cu");
        const auto data = gatherView(*run, {ViewKind::Source, 1, {0, none}, {1280, 720}});
        std::set<u32> lines;
        for (u32 event = 0; event < data->frame->events.size(); ++event) {
            const u32 line = data->frame->lineOf(data->frame->events[event]).number;
            if (!lines.insert(line).second)
                continue;
            const Scene scene = buildScene(*data, {cursorAt(*data->frame, event)});
            QStringList lit;
            for (const Box& box : shapesOf<Box>(scene))
                for (const Text& text : shapesOf<Text>(scene))
                    if (box.rect.width() > 100 && box.rect.contains(text.anchor) && text.align == Align::Right)
                        lit << text.text;
            QCOMPARE(lit, QStringList{QString::number(line)});
        }
        QVERIFY(lines.size() >= 5);
    }
};

SORTSCOPE_TEST(ProgramsTest)

} // namespace sortscope::test

#include "programs_test.moc"
