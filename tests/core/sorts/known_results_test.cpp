#include "core/keys/generate.h"
#include "core/model/kernel_source.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include <set>

using namespace sortscope;

/// Passes and counts that are published, or that follow from the definitions.
class KnownResultsTest : public QObject {
    Q_OBJECT

    std::shared_ptr<Backend> backend_ = test::backendUnderTest();

    BuiltInRun runOn(const char* shape, u32 n, const std::string& algorithm, const Settings& settings = {}) {
        return BuiltInRun({std::make_shared<Dataset>(generate(shape, n)), algorithm, settings}, backend_);
    }

    static u64 totalOf(Run& run, u64 Counts::*field) {
        run.measure();
        u64 total = 0;
        for (const PassMetrics& pass : run.metrics())
            total += pass.counts.value_or(Counts()).*field;
        return total;
    }

    static QString refusalOf(const RunSpec& spec) {
        try {
            resolveSettings(spec);
        } catch (const InputError& error) {
            return error.what();
        }
        return "accepted";
    }

private slots:
    void matchesThePublishedTraces() {
        QFile file(test::dataPath("traces.json"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QJsonArray cases = QJsonDocument::fromJson(file.readAll()).array();
        QCOMPARE(cases.size(), 7);
        for (const auto& entry : cases) {
            const QJsonObject expected = entry.toObject();
            std::vector<int> keys;
            for (const auto& key : expected["rows"].toArray().first().toArray())
                if (!key.isNull())
                    keys.push_back(key.toInt());
            RunSpec spec = {test::keysOf(keys), expected["algorithm"].toString().toStdString()};
            const QJsonObject settings = expected["settings"].toObject();
            for (const QString& name : settings.keys())
                spec.settings[name.toStdString()] = settings[name].toInt();

            BuiltInRun run(spec, backend_);
            QJsonArray rows;
            for (u32 pass = 0; pass <= run.outline()->lastPass(); ++pass) {
                QJsonArray row;
                for (const u32 origin : run.row(pass).values)
                    row.append(origin < keys.size() ? QJsonValue(keys[origin]) : QJsonValue());
                if (expected["match"] == "every pass" || rows.isEmpty() || rows.last() != row)
                    rows.append(row);
            }
            QCOMPARE(rows, expected["rows"].toArray());
        }
    }

    void networksHaveTheKnownCounts() {
        const u32 layers[] = {3, 6, 10, 15, 21, 28, 36, 45, 55};
        const u64 bitonic[] = {6, 24, 80, 240, 672, 1792, 4608, 11520, 28160};
        const u64 oddEvenMerge[] = {5, 19, 63, 191, 543, 1471, 3839, 9727, 24063};
        for (u32 i = 0; i < std::size(layers); ++i) {
            for (const std::string name : {"bitonic", "odd-even-merge"}) {
                BuiltInRun run = runOn("random", 4 << i, name);
                QCOMPARE(run.outline()->lastPass(), layers[i]);
                QCOMPARE(totalOf(run, &Counts::comparisons), name == "bitonic" ? bitonic[i] : oddEvenMerge[i]);
            }
            BuiltInRun tiled = runOn("random", 4 << i, "bitonic-tiled", {{"tile", 4}, {"fuse", 1}});
            QCOMPARE(tiled.outline()->lastPass(), 1 + i * (i + 1) / 2 + i);
            QCOMPARE(totalOf(tiled, &Counts::comparisons), bitonic[i]);
        }
        for (const auto& [n, depth, size] :
             {std::tuple{4U, 3U, 5U}, {8U, 6U, 19U}, {16U, 10U, 60U}, {32U, 14U, 185U}}) {
            BuiltInRun run = runOn("random", n, "network");
            QCOMPARE(run.outline()->lastPass(), depth);
            QCOMPARE(totalOf(run, &Counts::comparisons), size);
        }
    }

    void fusingChangesNoArrayAtTheEndOfASize() {
        BuiltInRun plain = runOn("few-distinct", 1000, "bitonic-tiled", {{"tile", 8}, {"fuse", 1}});
        for (const u32 fuse : {2, 3, 4, 5})
            QCOMPARE(runOn("few-distinct", 1000, "bitonic-tiled", {{"tile", 8}, {"fuse", fuse}}).result(),
                     plain.result());
    }

    void mergeThreadsHalve() {
        BuiltInRun run = runOn("random", 64, "merge");
        run.measure();
        for (u32 pass = 1; pass <= 6; ++pass)
            QCOMPARE(run.metrics()[pass].counts.value_or(Counts()).activeThreads, 64U >> pass);
    }

    void theTwoMergeSortsSplitFiveKeysDifferently() {
        QCOMPARE(runOn("random", 5, "merge").row(2).chunks[0].range.size(), 4U);
        QCOMPARE(runOn("random", 5, "merge-topdown").row(2).chunks[0].range.size(), 2U);
    }

    void coRankTakesTheLeftRunOnATie() {
        // The left run 1 7 8 9 10 and the right run 7 10 10 12, in a tile that gives each thread one diagonal. Three
        // keys that come before all others fill the left run up to 8.
        BuiltInRun run({test::keysOf<int>({-3, -2, -1, 1, 7, 8, 9, 10, 7, 10, 10, 12}),
                        "merge-path",
                        {{"tile", 16}, {"items", 1}}},
                       backend_);
        std::map<u32, std::pair<u32, u32>> coRanks;
        for (const MergeSplit& split : run.frame(1, Viewport::everything()).splits)
            if (split.left.size() == 8 && split.fromLeft >= 3)
                coRanks[split.fromLeft + split.fromRight - 3] = {split.fromLeft - 3, split.fromRight};
        QCOMPARE(coRanks[6], std::pair(5U, 1U));
        QCOMPARE(coRanks[8], std::pair(5U, 3U));
    }

    void radixSkipsDigitsInWhichAllKeysAgree() {
        QCOMPARE(BuiltInRun({test::keysOf<int>({0x305, 0x105, 0x205}), "radix", {{"radix", 16}}}, backend_)
                     .outline()
                     ->lastPass(),
                 3U);
        QCOMPARE(
            BuiltInRun({test::keysOf<int>({305, 107, 209}), "radix", {{"radix", 10}}}, backend_).outline()->lastPass(),
            6U);
        QCOMPARE(runOn("equal", 500, "radix").outline()->lastPass(), 0U);
    }

    void gatheringSortsEvenKeysInThreeTripsAndScattersTheRest() {
        std::set<std::string> plans;
        for (const auto& [n, settings] : std::map<u32, Settings>{{900, {{"tile", 90}}},
                                                                 {20001, {{"tile", 200}, {"buckets", 8}}},
                                                                 {50001, {{"tile", 300}, {"buckets", 16}}}}) {
            for (const RunSpec& spec : test::gatheringSpecs(n, settings)) {
                BuiltInRun run(spec, test::backendUnderTest());
                QCOMPARE(test::resultFault(run), "");
                std::string plan;
                for (const PassInfo& pass : run.outline()->passes)
                    if (pass.shape == PassShape::Scatter || pass.shape == PassShape::Merge ||
                        pass.shape == PassShape::Count)
                        plan += pass.detail.front();
                plans.insert(plan.substr(0, 5));
            }
        }
        // By their first letters: group, finish, scatter and count.
        for (const char* plan : {"gf", "ggf", "gggf", "ggs", "ggsfc"})
            QVERIFY2(plans.contains(plan), plan);
    }

    void everyPhaseAppearsAtTheExampleSize() {
        const auto kernelsOf = [&](const std::string& name, const char* shape) {
            std::set<std::string> kernels;
            const BuiltInRun run = runOn(shape, findAlgorithm(name).exampleN, name);
            for (const PassInfo& pass : run.outline()->passes)
                kernels.insert(pass.kernel);
            return kernels;
        };
        for (const char* shape : {"small", "random", "permutation"}) {
            for (const char* kernel : {"scatterPivotBuckets", "networkLeaves", "oddEvenLeaves", "rankMerge"})
                QVERIFY2(kernelsOf("quick3", shape).contains(kernel), kernel);
            QCOMPARE(kernelsOf("bitonic-tiled", shape), (std::set<std::string>{"", "bitonicTile", "bitonicGlobal"}));
            QCOMPARE(kernelsOf("merge-path", shape),
                     (std::set<std::string>{"", "sortTile", "partitionRuns", "mergeTile"}));
        }
    }

    void orderedInputDoesNotMakeTheQuicksortsQuadratic() {
        for (const char* name : {"quick", "quick3"}) {
            const auto workOn = [&](const char* shape, u64 Counts::*field) {
                BuiltInRun run = runOn(shape, 1 << 19, name);
                return totalOf(run, field);
            };
            const u64 random = workOn("random", &Counts::comparisons);
            for (const char* shape : {"equal", "sorted", "reversed", "organ-pipe"})
                QVERIFY2(workOn(shape, &Counts::comparisons) <= 4 * random, shape);
        }
    }

    void theTaskTreeNestsAndCoversEveryQueue() {
        for (const AlgorithmInfo& algorithm : algorithms()) {
            const TaskTree tree =
                runOn("organ-pipe", std::min(200U, algorithm.maxN), algorithm.name).tasks(Viewport::everything());
            QCOMPARE(!tree.tasks.empty(), algorithm.hasTasks);
            std::vector<u32> listed(tree.queues.size());
            for (const Task& task : tree.tasks) {
                ++listed[task.queue];
                QCOMPARE(task.parent == none, tree.queues[task.queue].depth == 0);
                if (task.parent != none)
                    QVERIFY(tree.tasks[task.parent].range.contains(task.range.begin) &&
                            tree.tasks[task.parent].range.contains(task.range.end - 1));
            }
            for (std::size_t queue = 0; queue < listed.size(); ++queue)
                QCOMPARE(listed[queue], tree.queues[queue].total);
        }
    }

    void theLaunchLineFollowsTheTile() {
        QCOMPARE(runOn("random", 64, "bitonic-tiled", {{"tile", 8}}).outline()->passes[1].launchLine(),
                 "bitonicTile<<<8, 4, 64>>>");
        QCOMPARE(runOn("random", 64, "bitonic-tiled", {{"tile", 32}}).outline()->passes[1].launchLine(),
                 "bitonicTile<<<2, 16, 256>>>");
    }

    void impossibleSpecsAreRefusedWithWhatIsAllowed() {
        const auto keys = test::keysOf<int>({3, -1, 2});
        QVERIFY(refusalOf({keys, "bitonic-tiled", {{"tile", 3}}}).contains("2, 4, 8"));
        QVERIFY(refusalOf({keys, "bitonic-tiled", {{"tile", 16384}}}).contains("shared memory"));
        QVERIFY(refusalOf({test::keysOf<double>({1}), "bitonic-tiled", {{"tile", 8192}}}).contains("4096 ("));
        QVERIFY(refusalOf({keys, "merge-path", {{"tile", 3}}}).contains("power of two"));
        QVERIFY(refusalOf({keys, "merge-path", {{"tile", 16384}}}).contains("shared memory"));
        QVERIFY(refusalOf({keys, "merge-path", {{"tile", 8}, {"items", 3}}}).contains("6, 12, 24"));
        QVERIFY(refusalOf({keys, "radix", {{"radix", 10}}}).contains("not negative"));
        QVERIFY(refusalOf({keys, "quick", {{"tile", 4}}}).contains("leaf, max-depth"));
        QVERIFY(refusalOf({keys, "heap"}).contains("merge-path"));
        QVERIFY(refusalOf({test::keysOf(std::vector<int>(33)), "network"}).contains("at most 32"));
        QVERIFY(refusalOf({keys, "network", {}, false, Network{2, {{{0, 1}}}}}).contains("2 wires"));
    }
};

SORTSCOPE_TEST(KnownResultsTest)
#include "known_results_test.moc"
