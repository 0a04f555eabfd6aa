#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"
#include "tests/support/harness.h"
#include "tests/ui/views/scenes.h"

#include <QTest>

#include <random>
#include <set>

namespace sortscope::test {
namespace {

struct Screen {
    QSizeF size;
    double textScale;
    bool caption;
};

/// Two slides, and the window's two views at their smallest.
constexpr std::array<Screen, 4> screens = {
    {{{1280, 720}, 1.25, true}, {{1920, 1080}, 1, true}, {{700, 350}, 1, true}, {{700, 200}, 1, false}}};

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    void nothingOverlapsOrIsCutOff_data() {
        QTest::addColumn<QString>("algorithm");
        QTest::addColumn<u32>("n");
        for (const AlgorithmInfo& algorithm : algorithms())
            for (const u32 n : {0U, 1U, 8U, 27U, 200U, algorithm.maxN < (1U << 17) ? 1500U : 20000U})
                if (n <= algorithm.maxN)
                    QTest::addRow("%s %u", algorithm.name.c_str(), n) << QString::fromStdString(algorithm.name) << n;
    }

    void nothingOverlapsOrIsCutOff() {
        QFETCH(QString, algorithm);
        QFETCH(u32, n);
        BuiltInRun run = runOf(algorithm.toStdString(), generate(n > 200 ? "random" : "small", n));
        const u32 last = run.outline()->lastPass();
        for (const ViewInfo& view : views()) {
            std::shared_ptr<const ViewData> data;
            u32 turn = 0;
            for (const Screen& screen : screens) {
                // Long runs take their passes in turn, to keep the test short.
                const std::array all = {lesser(1, last), last / 2, last, 0U};
                for (const u32 pass : n <= 27 ? std::set(all.begin(), all.end()) : std::set{all[turn++]}) {
                    data =
                        gatherView(run, {view.kind, pass, {0, none}, screen.size, n / 2, screen.textScale}, data.get());
                    QCOMPARE(faultAtAnyCursor(*data, {.showCaption = screen.caption}), QString());
                }
            }
        }
    }

    void holdsForAnyKeysZoomAndSize() {
        std::mt19937 random(11);
        const auto below = [&](std::size_t bound) { return static_cast<u32>(random() % bound); };
        const int rounds = std::max(60, qEnvironmentVariableIntValue("SORTSCOPE_TEST_ROUNDS"));
        QStringList faults;
        for (int round = 0; round < rounds; ++round) {
            const AlgorithmInfo& algorithm = algorithms()[below(algorithms().size())];
            const u32 n = 1 + below(lesser(algorithm.maxN, round % 4 == 0 ? 700 : 48));
            Dataset data = generate(std::array{"random", "few-distinct", "small"}[below(3)], n,
                                    keyTypes()[below(keyTypes().size())], round);
            for (u32 origin = 0; origin < n && round % 3 == 0; ++origin)
                data.labels.emplace_back(1 + below(14), 'W');
            BuiltInRun run = runOf(algorithm.name, std::move(data), {}, below(2));
            const u32 begin = below(2) * below(n);
            for (const ViewInfo& view : views()) {
                const ViewRequest request{view.kind,
                                          below(run.outline()->passes.size()),
                                          {begin, below(2) ? none : begin + 1 + below(n)},
                                          QSizeF(130 + below(1400), 70 + below(800)),
                                          below(2 * n),
                                          1};
                const QString fault = faultAtAnyCursor(
                    *gatherView(run, request), {.warpSize = 4U << below(2), .scroll = static_cast<int>(below(9)) - 4});
                if (!fault.isEmpty())
                    faults << QStringLiteral("round %1, %2, n = %3, %4")
                                  .arg(round)
                                  .arg(algorithm.name.c_str())
                                  .arg(n)
                                  .arg(fault);
            }
        }
        for (const QString& fault : faults)
            qWarning().noquote() << fault;
        QCOMPARE(faults.size(), 0);
    }
};

SORTSCOPE_TEST(LayoutTest)

} // namespace sortscope::test

#include "layout_test.moc"
