#include "core/base/error.h"
#include "core/keys/generate.h"
#include "tests/support/harness.h"

#include <QTest>

#include <algorithm>
#include <cmath>
#include <set>

namespace sortscope {
namespace {

using Int32s = std::vector<std::int32_t>;

Int32s generated(std::string_view shape, u32 n, u64 seed = 1) {
    return std::get<Int32s>(generate(shape, n, KeyType::Int32, seed).keys);
}

} // namespace

class GenerateTest : public QObject {
    Q_OBJECT

private slots:
    void everyShapeHasEveryTypeAndSize() {
        for (const InputShape& shape : inputShapes()) {
            for (const KeyType type : keyTypes()) {
                for (const u32 n : {0, 1, 2, 3, 1000}) {
                    const Dataset data = generate(shape.name, n, type);
                    QCOMPARE(data.size(), n);
                    QVERIFY(data.type() == type);
                }
            }
        }
    }

    void fixedShapes() {
        QCOMPARE(generated("reversed", 4), (Int32s{4, 3, 2, 1}));
        QCOMPARE(generated("organ-pipe", 5), (Int32s{1, 2, 3, 2, 1}));
        QCOMPARE(generated("sawtooth", 10), (Int32s{1, 2, 3, 1, 2, 3, 1, 2, 3, 1}));
        QCOMPARE(generated("outlier", 4), (Int32s{2, 3, 4, 1}));
    }

    void skewedShapesFollowTheirLaws() {
        constexpr u32 n = 200'000;
        const Int32s ranks = generated("zipf", n);
        const double harmonic = std::log(n) + 0.5772;
        for (const int rank : {1, 2, 3, 10})
            QVERIFY(std::abs(static_cast<double>(std::ranges::count(ranks, rank)) * rank * harmonic / n - 1) < 0.1);
        QVERIFY(std::ranges::min(ranks) == 1 && std::ranges::max(ranks) <= int{n});

        const auto shareBelow = [](const char* shape, double limit) {
            const auto keys = std::get<std::vector<double>>(generate(shape, n, KeyType::Float64).keys);
            return static_cast<double>(std::ranges::count_if(keys, [&](double key) { return key < limit; })) / n;
        };
        for (const double z : {-2.0, -0.7, 0.0, 0.3, 1.0}) {
            const double expected = std::erfc(-z / std::sqrt(2)) / 2;
            QVERIFY(std::abs(shareBelow("normal", z) - expected) < 0.006);
            QVERIFY(std::abs(shareBelow("log-normal", std::pow(4, z)) - expected) < 0.006);
        }
    }

    void permutationsHoldEachKeyOnce() {
        for (const char* shape : {"permutation", "nearly-sorted"}) {
            for (const u32 n : {1, 2, 3, 9, 16, 17, 100'003}) {
                Int32s keys = generated(shape, n, n);
                QVERIFY(n < 9 || !std::is_sorted(keys.begin(), keys.end()));
                std::sort(keys.begin(), keys.end());
                QCOMPARE(keys, generated("sorted", n));
            }
        }
    }

    void seedsReachEveryPermutation() {
        std::set<Int32s> seen;
        for (u64 seed = 0; seed < 3000; ++seed)
            seen.insert(generated("permutation", 5, seed));
        QCOMPARE(seen.size(), 120U);
    }

    void narrowTypesKeepTheShape() {
        const auto keys = std::get<std::vector<std::int8_t>>(generate("sorted", 1000, KeyType::Int8).keys);
        QVERIFY(std::is_sorted(keys.begin(), keys.end()));
        QVERIFY(keys.front() == -128 && keys.back() == 127);
    }

    void smallKeysCoverOneTo99() {
        const Int32s keys = generated("small", 5000);
        const std::set distinct(keys.begin(), keys.end());
        QVERIFY(distinct.size() == 99 && *distinct.begin() == 1 && *distinct.rbegin() == 99);
    }

    /// Seed 0 is plain SplitMix64 from state 0, whose outputs are published. Worksheets depend on them never changing.
    void randomKeysAreSplitMix64() {
        const std::vector<u64> published = {0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F};
        QVERIFY(std::get<std::vector<u64>>(generate("random", 3, KeyType::UInt64, 0).keys) == published);
    }

    void refusals() {
        QVERIFY_THROWS_EXCEPTION(InputError, generate("spiral", 4));
        QVERIFY_THROWS_EXCEPTION(InputError, generate("random", u64{maxElements} + 1));
    }
};

SORTSCOPE_TEST(GenerateTest)

} // namespace sortscope

#include "generate_test.moc"
