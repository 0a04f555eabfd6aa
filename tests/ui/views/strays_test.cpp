#include "core/keys/generate.h"
#include "tests/support/harness.h"
#include "tests/ui/views/scenes.h"
#include "ui/scene/painter.h"

#include <QTest>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sortscope {
namespace {

constexpr std::array viewsOfAllKeys = {ViewKind::Array, ViewKind::Cells, ViewKind::Dots, ViewKind::Passes,
                                       ViewKind::Tasks};

Scene inputScene(Run& run, ViewKind view, double width, ThemeKind colors = ThemeKind::Light) {
    return test::sceneOf(run, view, {.theme = colors, .showCaption = false, .showLegend = false, .hideFuture = true},
                         {.size = {width, 640}});
}

/// The share of the pixels in a square that differ clearly.
double shareChanged(const QImage& a, const QImage& b, QPoint centre, int reach) {
    int changed = 0;
    for (int y = centre.y() - reach; y <= centre.y() + reach; ++y)
        for (int x = centre.x() - reach; x <= centre.x() + reach; ++x)
            changed += std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y))) > 40;
    return changed / std::pow(2.0 * reach + 1, 2);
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
        BuiltInRun inOrder = test::runOf("merge-topdown", keys);
        keys[place] = key;
        BuiltInRun run = test::runOf("merge-topdown", keys);
        for (const ViewKind view : viewsOfAllKeys) {
            QVERIFY(!test::textsOf(test::sceneOf(inOrder, view, {})).contains("far from its neighbours"));
            for (const Theme& colors : themes()) {
                Scene scene = inputScene(run, view, width, colors.kind);
                QCOMPARE(test::layoutFault(scene), QString());
                const std::vector<Disc> discs = test::shapesOf<Disc>(scene);
                const auto ring =
                    std::ranges::find(discs, colors.action, [](const Disc& disc) { return disc.outline.color; });
                QVERIFY2(ring != discs.end(), viewInfo(view).name.data());
                const QRectF plot = scene.plotRect();
                QVERIFY(std::abs(ring->centre.x() - plot.left() - plot.width() * (place + 0.5) / n) < 4);

                // It is a blot, and no hairline: much of the square round it differs from the picture without it.
                const QImage marked = renderScene(scene);
                std::erase_if(scene.shapes, [](const Shape& shape) { return std::holds_alternative<Disc>(shape); });
                QVERIFY2(shareChanged(marked, renderScene(scene), ring->centre.toPoint(), 6) > 0.2,
                         viewInfo(view).name.data());
            }
        }
    }

    void scatteredKeysGetNoRings() {
        for (const u32 n : {200U, 700U, 2048U, 50000U}) {
            BuiltInRun run = test::runOf("merge", generate("random", n));
            for (const u32 pass : {0U, 3U, run.outline()->lastPass()})
                QVERIFY(!test::textsOf(test::sceneOf(run, ViewKind::Array, {.cursor = {pass}}))
                             .contains("far from its neighbours"));
        }
    }
};

SORTSCOPE_TEST(StraysTest)

} // namespace sortscope

#include "strays_test.moc"
