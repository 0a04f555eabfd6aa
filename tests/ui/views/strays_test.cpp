#include "core/keys/generate.h"
#include "tests/support/harness.h"
#include "tests/ui/views/scenes.h"
#include "ui/scene/painter.h"

#include <QTest>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sortscope::test {
namespace {

constexpr std::array viewsOfAllKeys = {ViewKind::Array, ViewKind::Cells, ViewKind::Dots, ViewKind::Passes,
                                       ViewKind::Tasks};

Scene inputScene(Run& run, ViewKind view, double width, ThemeKind colors = ThemeKind::Light) {
    return sceneOf(run, view, {.theme = colors, .showCaption = false, .showLegend = false, .hideFuture = true},
                   {.size = {width, 640}});
}

} // namespace

class StraysTest : public QObject {
    Q_OBJECT

private slots:
    void oneMisplacedKeyIsPlainAtAnyPlace_data() {
        QTest::addColumn<int>("n");
        QTest::addColumn<double>("width");
        QTest::addColumn<int>("place");
        QTest::addColumn<int>("key");
        for (const auto& [n, width] :
             {std::pair(100, 500.0), {300, 800.0}, {2048, 800.0}, {3001, 1900.0}, {1 << 16, 800.0}})
            for (const auto& [place, key] : {std::pair(0, n), {n / 2, 0}, {n - 1, 0}, {n - 1, 100 * n}})
                QTest::addRow("%d at %d of %d", key, place, n) << n << width << place << key;
    }

    void oneMisplacedKeyIsPlainAtAnyPlace() {
        QFETCH(int, n);
        QFETCH(double, width);
        QFETCH(int, place);
        QFETCH(int, key);
        std::vector<std::int32_t> keys(n);
        std::iota(keys.begin(), keys.end(), 0);
        BuiltInRun inOrder = runOf("merge-topdown", keys);
        keys[place] = key;
        BuiltInRun run = runOf("merge-topdown", keys);
        for (const ViewKind view : viewsOfAllKeys) {
            QVERIFY(!textsOf(sceneOf(inOrder, view, {})).contains("far from its neighbours"));
            for (const Theme& colors : themes()) {
                Scene scene = inputScene(run, view, width, colors.kind);
                QCOMPARE(layoutFault(scene), QString());
                const std::vector<Disc> discs = shapesOf<Disc>(scene);
                const auto ring =
                    std::ranges::find(discs, colors.action, [](const Disc& disc) { return disc.outline.color; });
                QVERIFY2(ring != discs.end(), viewInfo(view).name.data());
                const QRectF plot = scene.plotRect();
                QVERIFY(std::abs(ring->centre.x() - plot.left() - plot.width() * (place + 0.5) / n) < 4);

                // It is a blot, and no hairline: much of the square round it differs from the picture without it.
                const QRect square(ring->centre.toPoint() - QPoint(6, 6), QSize(13, 13));
                const QImage marked = renderScene(scene).copy(square);
                std::erase_if(scene.shapes, [](const Shape& shape) { return std::holds_alternative<Disc>(shape); });
                QVERIFY2(shareThatDiffers(marked, renderScene(scene).copy(square), 40) > 0.2,
                         viewInfo(view).name.data());
            }
        }
    }

    void scatteredKeysGetNoRings() {
        for (const u32 n : {200U, 700U, 2048U, 50000U}) {
            BuiltInRun run = runOf("merge", generate("random", n));
            for (const u32 pass : {0U, 3U, run.outline()->lastPass()})
                QVERIFY(
                    !textsOf(sceneOf(run, ViewKind::Array, {.cursor = {pass}})).contains("far from its neighbours"));
        }
    }
};

SORTSCOPE_TEST(StraysTest)

} // namespace sortscope::test

#include "strays_test.moc"
