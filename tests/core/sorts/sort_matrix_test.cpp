#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

#include <QTest>

#include <random>

using namespace sortscope;

/// Every algorithm in the registry against std::stable_sort of the original input.
class SortMatrixTest : public QObject {
    Q_OBJECT

    std::shared_ptr<Backend> backend_ = test::backendUnderTest();

    QString faultOf(const RunSpec& spec) {
        BuiltInRun run(spec, backend_, 0);
        return test::resultFault(run);
    }

    /// Odd-even transposition is quadratic.
    static u32 largestQuickN(const AlgorithmInfo& algorithm) {
        return algorithm.maxN <= 1 << 16 ? std::min(algorithm.maxN, 300U) : algorithm.maxN;
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("name");
        for (const AlgorithmInfo& algorithm : algorithms())
            QTest::newRow(algorithm.name.c_str()) << QString::fromStdString(algorithm.name);
    }

    void sortsEveryTypeSizeShapeAndDirection() {
        QFETCH_GLOBAL(QString, name);
        const AlgorithmInfo& algorithm = findAlgorithm(name.toStdString());
        for (const KeyType type : keyTypes())
            for (const u32 n : {0, 1, 2, 3, 16, 31, 100, 1025})
                for (const InputShape& shape : inputShapes())
                    for (const bool descending : {false, true})
                        if (n <= largestQuickN(algorithm))
                            QCOMPARE(
                                faultOf({test::awkwardKeys(shape.name, n, type, n), algorithm.name, {}, descending}),
                                "");
    }

    void sortsLargeInputsWithTunedSettings() {
        QFETCH_GLOBAL(QString, name);
        const AlgorithmInfo& algorithm = findAlgorithm(name.toStdString());
        for (const KeyType type : {KeyType::Int32, KeyType::Float64})
            for (const char* shape : {"random", "organ-pipe", "few-distinct", "zipf"})
                QCOMPARE(faultOf({test::awkwardKeys(shape, std::min(70001U, largestQuickN(algorithm)), type),
                                  algorithm.name}),
                         "");
    }

    void sortsWithRandomSettings() {
        QFETCH_GLOBAL(QString, name);
        const AlgorithmInfo& algorithm = findAlgorithm(name.toStdString());
        std::mt19937_64 random(20270102);
        for (int round = 0; round < (algorithm.settings.empty() ? 40 : 400); ++round) {
            const auto n =
                static_cast<u32>(random() % (std::min(round % 8 == 0 ? 9000U : 200U, largestQuickN(algorithm)) + 1));
            const std::string_view shape = inputShapes()[random() % inputShapes().size()].name;
            const KeyType type = keyTypes()[random() % keyTypes().size()];
            RunSpec spec = {round % 2 == 0 ? test::awkwardKeys(shape, n, type, random())
                                           : std::make_shared<Dataset>(generate(shape, n, type, random())),
                            algorithm.name,
                            {},
                            random() % 2 == 0};
            spec.settings = test::randomSettings(spec, random());
            QCOMPARE(faultOf(spec), "");
        }
    }

    void sortsWithTheLeastOfEachSetting() {
        QFETCH_GLOBAL(QString, name);
        const AlgorithmInfo& algorithm = findAlgorithm(name.toStdString());
        const auto isAllowed = [](const RunSpec& spec) {
            try {
                resolveSettings(spec);
                return true;
            } catch (const InputError&) {
                return false;
            }
        };
        for (const SettingInfo& setting : algorithm.settings)
            for (const KeyType type : {KeyType::Int32, KeyType::UInt64})
                for (const u32 n : {2, 50, 1100})
                    for (const u32 value : {0, 1, 2, 3})
                        if (const RunSpec spec = {test::awkwardKeys("random", n, type),
                                                  algorithm.name,
                                                  {{setting.name, value}}};
                            isAllowed(spec))
                            QCOMPARE(faultOf(spec), "");
    }

    void sortsRoundTheEdgesOfATile() {
        QFETCH_GLOBAL(QString, name);
        const AlgorithmInfo& algorithm = findAlgorithm(name.toStdString());
        for (const u32 tile : {8, 32, 2048, 3840, 4096, 7680, 8192})
            for (const u32 n : {tile - 1, tile, tile + 1})
                if (n <= largestQuickN(algorithm))
                    QCOMPARE(faultOf({test::awkwardKeys("random", n, KeyType::UInt32), algorithm.name}), "");
    }

    void survivesTheKeysThatBrokeOtherSorts() {
        QFETCH_GLOBAL(QString, name);
        const std::string algorithm = name.toStdString();
        const auto sorted = [&](const std::shared_ptr<const Dataset>& data, bool descending = false) {
            QStringList keys;
            for (const u32 origin : BuiltInRun({data, algorithm, {}, descending}, backend_).result())
                keys << QString::fromStdString(data->text(origin));
            return keys.join(' ');
        };
        const auto origins = [&](const std::shared_ptr<const Dataset>& data) {
            return BuiltInRun({data, algorithm}, backend_).result();
        };
        const double nan = std::numeric_limits<double>::quiet_NaN();

        QCOMPARE(sorted(test::keysOf<int>({-12, 70, -3, -8, 6, 2, 91, 4, 97, 0})), "-12 -8 -3 0 2 4 6 70 91 97");
        QCOMPARE(origins(test::keysOf<int>({4, 2147483647, 9})), (std::vector<u32>{0, 2, 1}));
        QCOMPARE(sorted(test::keysOf<u32>({4294967295, 4294967294, 4294967295, 4294967292, 0})),
                 "0 4294967292 4294967294 4294967295 4294967295");
        QCOMPARE(sorted(test::keysOf<double>({5, nan, 1, -nan, 2})), "1 2 5 nan nan");
        QCOMPARE(sorted(test::keysOf<double>({5, nan, 1, -nan, 2}), true), "5 2 1 nan nan");
        QCOMPARE(sorted(test::keysOf<float>({0.75, -1.5, 1.5, -0.75}), true), "1.5 0.75 -0.75 -1.5");
        QCOMPARE(sorted(test::keysOf<int>({0, 2, -2})), "-2 0 2");
        QCOMPARE(sorted(test::keysOf<std::int64_t>({9007199254740993, 9007199254740992})),
                 "9007199254740992 9007199254740993");
        if (findAlgorithm(algorithm).stable) {
            QCOMPARE(origins(test::keysOf<double>({0.0, -0.0, 0.0})), (std::vector<u32>{0, 1, 2}));
            QVERIFY(sorted(test::keysOf<double>({0.0, -0.0, 0.0})).split(' ')[1].startsWith('-'));
            QCOMPARE(origins(test::keysOf<int>({3, 7, 9, 8, 9})), (std::vector<u32>{0, 1, 3, 2, 4}));
        }
    }
};

SORTSCOPE_TEST(SortMatrixTest)
#include "sort_matrix_test.moc"
