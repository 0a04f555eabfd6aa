// What a pass says of itself, held against the rows and events of that pass.

#include "core/keys/generate.h"
#include "core/model/caption.h"
#include "core/model/kernel_source.h"
#include "core/model/run.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"

#include <QRegularExpression>
#include <QTest>

#include <algorithm>
#include <map>
#include <set>

namespace sortscope {
namespace {

constexpr std::array<u32, 12> awkwardSizes = {1, 2, 3, 5, 8, 9, 11, 14, 17, 27, 32, 41};

BuiltInRun captionedRun(const std::string& algorithm, u32 n, Settings settings = {}, bool descending = false) {
    return {{std::make_shared<Dataset>(generate("small", n)), algorithm, std::move(settings), descending},
            test::backendUnderTest()};
}

/// The numbers that follow a pattern in a text.
std::set<u32> numbersAfter(const QString& pattern, const QString& text) {
    std::set<u32> numbers;
    for (const auto& match : QRegularExpression(pattern + R"( (\d+(?:,\d{3})*))").globalMatch(text))
        numbers.insert(match.captured(1).remove(u',').toUInt());
    return numbers;
}

QString purposeOf(const Run& run, u32 pass) {
    return QString::fromStdString(run.outline()->passes[pass].purpose);
}

} // namespace

class CaptionsTest : public QObject {
    Q_OBJECT

private slots:
    void aMergeNamesTheRunsThatAreThere() {
        std::vector<u32> sizes(awkwardSizes.begin(), awkwardSizes.end());
        sizes.push_back(1100);
        for (const u32 n : sizes) {
            BuiltInRun run = captionedRun("merge", n);
            for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
                std::set<u32> lengths;
                for (const Chunk& chunk : run.row(pass - 1, Viewport::everything()).chunks)
                    lengths.insert(chunk.range.size());
                QVERIFY2(numbersAfter("runs? of", purposeOf(run, pass)) == lengths, qPrintable(purposeOf(run, pass)));
            }
        }
    }

    void aDigitIsTheBitsThatItsCaptionNames() {
        struct Case {
            const char* shape;
            bool descending;
            const char* words;
            u32 shift;
            u32 flip;
        };
        for (const Case& each : {Case{"small", false, "by bits 5 to 6", 5, 0},
                                 {"small", true, "by bits 5 to 6 inverted", 5, 3},
                                 {"random", false, "by bits 30 to 31 with the sign bit flipped", 30, 2},
                                 {"random", true, "by bits 30 to 31 inverted but for the sign", 30, 1}}) {
            const auto data = std::make_shared<Dataset>(generate(each.shape, 32));
            BuiltInRun run({data, "radix-msd", {}, each.descending}, test::backendUnderTest());
            QVERIFY2(purposeOf(run, 1).endsWith(each.words), qPrintable(purposeOf(run, 1)));
            const Row scattered = run.row(4, Viewport::everything());
            for (const Chunk& bucket : scattered.chunks) {
                for (u32 index = bucket.range.begin; index < bucket.range.end; ++index) {
                    const auto key = std::get<std::vector<std::int32_t>>(data->keys)[scattered.values[index]];
                    QCOMPARE(bucket.label, std::to_string((static_cast<u32>(key) >> each.shift & 3) ^ each.flip));
                }
            }
        }
    }

    void aRunThatIsOnlyCopiedIsNamed() {
        for (const auto& [algorithm, settings] :
             std::vector<std::pair<std::string, Settings>>{{"merge", {}},
                                                           {"merge-topdown", {}},
                                                           {"merge-path", {{"tile", 4}}},
                                                           {"merge-path", {{"tile", 4}, {"ways", 4}}},
                                                           {"quick3", {{"chunks", 5}}}}) {
            for (const u32 n : awkwardSizes) {
                BuiltInRun run = captionedRun(algorithm, n, settings);
                for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
                    const PassInfo& info = run.outline()->passes[pass];
                    if (info.shape != PassShape::Merge || info.kernel == "sortTile")
                        continue;
                    const std::vector<Chunk> before = run.row(pass - 1, Viewport::everything()).chunks;
                    // Before the first rank merge, the chunks are those of the partitions.
                    if (algorithm == "quick3" && run.outline()->passes[pass - 1].group != info.group)
                        continue;
                    const bool copies =
                        std::ranges::any_of(run.row(pass, Viewport::everything()).chunks, [&](const Chunk& chunk) {
                            return std::ranges::find(before, chunk.range, &Chunk::range) != before.end();
                        });
                    const QString purpose = purposeOf(run, pass);
                    QVERIFY2(purpose.contains(QRegularExpression("no partner|cop(y|ies)")) == copies,
                             qPrintable(QStringLiteral("n = %1: %2").arg(n).arg(purpose)));
                }
            }
        }
    }

    void aBlockHasAsManyKeysAsIsSaid() {
        for (const char* algorithm : {"radix", "merge-path", "bitonic-tiled"}) {
            for (const u32 n : awkwardSizes) {
                BuiltInRun run = captionedRun(algorithm, n);
                if (run.outline()->lastPass() == 0)
                    continue;
                const Frame frame = run.frame(1, Viewport::everything());
                std::map<u32, std::set<u32>> loaded;
                for (const Event& event : frame.events)
                    if (event.kind == EventKind::Load && event.buffer == frame.source)
                        loaded[event.block].insert(event.index);
                std::set<u32> counts;
                for (const auto& [block, indices] : loaded)
                    counts.insert(static_cast<u32>(indices.size()));
                const QString purpose = purposeOf(run, 1);
                QVERIFY2(numbersAfter("(?:tile of|last has)", purpose) == counts, qPrintable(purpose));
                QCOMPARE(purpose.contains("padding"), run.outline()->length > n);
            }
        }
    }

    void noCaptionCountsKeysThatAreNotThereOrNamesATablesSides() {
        const QRegularExpression fault(
            R"(\b(rows?|columns?)\b|(?<![\d,])1 (key|thread|block|run|swap|comparison)s|[{}])");
        for (const AlgorithmInfo& algorithm : algorithms()) {
            for (const u32 n : {1U, 2U, 3U, 14U, 27U}) {
                BuiltInRun run = captionedRun(algorithm.name, n, {}, n % 2 == 1);
                for (u32 pass = 0; pass <= run.outline()->lastPass(); ++pass) {
                    run.measure(pass);
                    const Frame frame = run.frame(pass, Viewport::everything());
                    std::vector<Cursor> cursors = {{pass}};
                    for (u32 step = 0; step < frame.steps.size(); ++step) {
                        cursors.push_back({pass, step});
                        QVERIFY(!run.outline()->source->find(frame.info(), frame.steps[step]).file.empty());
                    }
                    for (const Cursor& cursor : cursors) {
                        const auto sentence =
                            QString::fromStdString(captionAt(frame, cursor, run.metrics()[pass].counts).sentence());
                        QVERIFY2(!sentence.contains(fault), qPrintable(sentence));
                        for (const u32 length : numbersAfter("(?:runs?|tile) of", sentence))
                            QVERIFY2(length <= run.outline()->length, qPrintable(sentence));
                    }
                }
            }
        }
    }

    void aBucketsNameHoldsInBothDirections() {
        for (const bool descending : {false, true}) {
            BuiltInRun run = captionedRun("quick3", 27, {{"chunks", 1}}, descending);
            const Row row = run.row(3, Viewport::everything());
            const auto pivot = std::ranges::find(row.chunks, "= p1", &Chunk::label);
            QVERIFY(pivot != row.chunks.begin() && pivot != row.chunks.end());
            const bool isSmaller =
                run.outline()->level(row.values.front()) < run.outline()->level(row.values[pivot->range.begin]);
            QCOMPARE(row.chunks.front().label, isSmaller ? "< p1" : "> p1");
        }
    }
};

SORTSCOPE_TEST(CaptionsTest)

} // namespace sortscope

#include "captions_test.moc"
