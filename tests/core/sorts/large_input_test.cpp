#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

#include <QTest>

using namespace sortscope;

/// Above 2^21 keys the sorts choose other settings and kernels: those that the benchmarks time.
class LargeInputTest : public QObject {
    Q_OBJECT

private slots:
    void sortsWithTheSettingsOfTheBenchmarks_data() {
        QTest::addColumn<QString>("shape");
        QTest::addColumn<bool>("isWide");
        QTest::newRow("random int32") << "random" << false;
        QTest::newRow("few-distinct float64, descending") << "few-distinct" << true;
    }

    void sortsWithTheSettingsOfTheBenchmarks() {
        QFETCH(QString, shape);
        QFETCH(bool, isWide);
        constexpr u32 n = (1 << 21) + 4099;
        const auto data = test::awkwardKeys(shape.toStdString(), n, isWide ? KeyType::Float64 : KeyType::Int32);
        const auto largest = std::make_shared<Dataset>(Dataset{std::vector<std::int32_t>(1 << 24)});
        for (const AlgorithmInfo& algorithm : algorithms()) {
            if (algorithm.maxN < n)
                continue;
            Settings settings = resolveSettings({largest, algorithm.name});
            // These depend on the keys' width or on n.
            std::erase_if(settings, [&](const auto& setting) {
                return setting.first == "max-depth" || (isWide && setting.first != "gather");
            });
            BuiltInRun run({data, algorithm.name, settings, isWide}, test::backendUnderTest(), 0);
            QCOMPARE(test::resultFault(run), "");
        }
    }
};

SORTSCOPE_TEST(LargeInputTest)
#include "large_input_test.moc"
