#include "core/base/error.h"
#include "core/base/text.h"
#include "core/keys/generate.h"
#include "core/model/moment.h"
#include "core/sorts/algorithms/catalog.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

#include <QTest>

using namespace sortscope;

/// The settings that choose between a naive way and a better one.
class ChoicesTest : public QObject {
    Q_OBJECT

    static RunSpec choosing(const std::string& algorithm, u32 n, const std::string& name, const std::string& word) {
        return {std::make_shared<Dataset>(generate("random", n)),
                algorithm,
                {{name, findAlgorithm(algorithm).requireSetting(name).valueOfWord(word)}}};
    }

    static std::string refusalOf(const RunSpec& spec) {
        try {
            resolveSettings(spec);
            return {};
        } catch (const InputError& error) {
            return error.what();
        }
    }

private slots:
    /// So a lesson that was saved before a choice existed opens with the same passes.
    void noChoiceChangesAPass() {
        for (const AlgorithmInfo& algorithm : algorithms()) {
            for (const Settings& choice : test::everyChoice(algorithm)) {
                for (const u32 n : {27, 200, 1500}) {
                    const auto keys = test::awkwardKeys("few-distinct", n, n == 200 ? KeyType::Int64 : KeyType::Int32);
                    BuiltInRun usual({keys, algorithm.name}, test::backendUnderTest());
                    BuiltInRun chosen({keys, algorithm.name, choice}, test::backendUnderTest());
                    QCOMPARE(test::resultFault(chosen), "");
                    QCOMPARE(chosen.outline()->lastPass(), usual.outline()->lastPass());
                    for (u32 pass = 1; pass <= usual.outline()->lastPass(); ++pass)
                        QVERIFY(chosen.row(pass) == usual.row(pass));
                }
            }
        }
    }

    void theBusyThreadsHalveOnlyWithOneToAChunk() {
        for (const auto& [n, share] : {std::pair(64U, 4U), {4096U, 32U}}) {
            BuiltInRun naive(choosing("merge", n, "threads", "per-chunk"), test::backendUnderTest());
            BuiltInRun teams(choosing("merge", n, "threads", "teams"), test::backendUnderTest());
            naive.measure();
            teams.measure();
            for (u32 pass = 1; pass <= naive.outline()->lastPass(); ++pass) {
                QCOMPARE(naive.metrics()[pass].counts->activeThreads, n >> pass);
                QCOMPARE(teams.metrics()[pass].counts->activeThreads, greater(n >> pass, n / share));
            }
        }
    }

    void aLongMergeIsLoggedOnlyInView() {
        BuiltInRun run(choosing("merge", 1 << 16, "threads", "per-chunk"), test::backendUnderTest());
        const Viewport view = {{40000, 40020}};
        const Row before = run.row(15, view);
        const Frame frame = run.frame(16, view);
        QVERIFY(frame.eventWindow && frame.events.size() < 1000);
        QVERIFY(frame.before() == before);
        const Moment step = momentAt(frame, {16, 0});
        QCOMPARE(step.buffers[frame.target].after.values, frame.after().values);
        const std::vector<u32> source = run.row(15).values;
        for (const Move& move : step.moves)
            QVERIFY(move.from.index == none || source[move.from.index] == move.origin);
        QCOMPARE(test::resultFault(run), "");
    }

    void limitsAreNamed() {
        RunSpec merge = choosing("merge", 2, "threads", "per-chunk");
        merge.data = std::make_shared<Dataset>(Dataset{std::vector<std::int8_t>(1 << 21)});
        QCOMPARE(refusalOf(merge), "");
        merge.data = std::make_shared<Dataset>(Dataset{std::vector<std::int8_t>((1 << 21) + 1)});
        QVERIFY(contains(refusalOf(merge), "at most 2,097,152 keys"));

        RunSpec tiled = choosing("bitonic-tiled", 9000, "layout", "padded");
        QCOMPARE(resolveSettings(tiled).at("tile"), 4096U);
        tiled.settings["tile"] = 8192;
        QVERIFY(contains(refusalOf(tiled), "spare cells must fit"));
        QVERIFY_THROWS_EXCEPTION(InputError, choosing("bitonic-tiled", 8, "layout", "1"));
    }
};

SORTSCOPE_TEST(ChoicesTest)
#include "choices_test.moc"
