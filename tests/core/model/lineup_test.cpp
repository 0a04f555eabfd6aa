#include "core/keys/generate.h"
#include "core/model/lineup.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/cuda_programs.h"
#include "tests/support/harness.h"

#include <QTest>

using namespace sortscope;

class LineupTest : public QObject {
    Q_OBJECT

    static BuiltInRun runOf(const std::string& algorithm, u32 n, const Settings& settings = {}) {
        return {{std::make_shared<Dataset>(generate("random", n)), algorithm, settings}, test::backendUnderTest()};
    }

    static QString passesOf(Run& first, Run& second) {
        const Lineup lineup(first, second);
        QStringList passes;
        for (u32 pass = 0; pass <= lineup.lastPass(); ++pass)
            passes << QString::number(lineup.second(pass));
        return passes.join(' ');
    }

private slots:
    void twoMergeSortsShowTheSameArray() {
        for (const u32 n : {32, 100, 256}) {
            BuiltInRun first = runOf("merge-path", n);
            BuiltInRun second = runOf("merge", n);
            const Lineup lineup(first, second);
            for (u32 pass = 0; pass <= lineup.lastPass(); ++pass)
                QCOMPARE(first.row(pass).values, second.row(lineup.second(pass)).values);
        }
    }

    void twoFormsOfOneNetworkHaveDoneTheSameLayers() {
        const auto comparisonsUpTo = [](const Run& run, u32 last) {
            u64 sum = 0;
            for (u32 pass = 1; pass <= last; ++pass)
                sum += run.metrics()[pass].counts.value().comparisons;
            return sum;
        };
        for (const u32 n : {32, 100, 256}) {
            BuiltInRun first = runOf("bitonic-tiled", n);
            BuiltInRun second = runOf("bitonic", n);
            const Lineup lineup(first, second);
            for (u32 pass = 0; pass <= lineup.lastPass(); ++pass)
                QCOMPARE(comparisonsUpTo(first, pass), comparisonsUpTo(second, lineup.second(pass)));
        }
    }

    void theSecondRunWaitsUntilTheFirstHasComeAsFar() {
        BuiltInRun naive = runOf("merge", 32);
        BuiltInRun tiled = runOf("merge-path", 32, {{"tile", 8}, {"items", 2}});
        QCOMPARE(passesOf(naive, tiled), "0 0 0 1 3 5");
        QCOMPARE(passesOf(tiled, naive), "0 3 3 4 4 5");
    }

    void anyTwoRunsStartAndEndTogetherAndNeverGoBack() {
        std::vector<BuiltInRun> runs;
        for (const AlgorithmInfo& algorithm : algorithms())
            runs.push_back(runOf(algorithm.name, 13));
        for (BuiltInRun& first : runs) {
            for (BuiltInRun& second : runs) {
                const Lineup lineup(first, second);
                QCOMPARE(lineup.lastPass(), first.outline()->lastPass());
                QCOMPARE(lineup.second(0), 0);
                QCOMPARE(lineup.second(lineup.lastPass()), second.outline()->lastPass());
                for (u32 pass = 1; pass <= lineup.lastPass(); ++pass)
                    QVERIFY(&first == &second ? lineup.second(pass) == pass
                                              : lineup.second(pass) >= lineup.second(pass - 1));
            }
        }
    }

    void aProgramMeetsTheSortThatItStandsFor() {
        const auto program = test::runCuda("merge_runs.cu");
        BuiltInRun builtIn({program->outline()->spec.data, "merge"}, test::backendUnderTest());
        const Lineup lineup(*program, builtIn);
        for (u32 pass = 0; pass <= lineup.lastPass(); ++pass)
            QCOMPARE(lineup.second(pass), pass);
    }
};

SORTSCOPE_TEST(LineupTest)
#include "lineup_test.moc"
