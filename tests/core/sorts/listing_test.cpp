#include "core/base/error.h"
#include "core/base/text.h"
#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/listing.h"
#include "tests/support/harness.h"
#include "tests/support/reference.h"

#include <QRegularExpression>
#include <QTest>

#include <set>

using namespace sortscope;

/// The text of the listings. listing_run_test runs them.
class ListingTest : public QObject {
    Q_OBJECT

    static std::shared_ptr<const KernelSource> sourceOf(const RunSpec& spec) {
        return listingSource(findAlgorithm(spec.algorithm), spec, resolveSettings(spec));
    }

private slots:
    void listingsFitOnASlide() {
        const QRegularExpression function("^(?:__global__|__device__|__host__).*?^}$",
                                          QRegularExpression::MultilineOption |
                                              QRegularExpression::DotMatchesEverythingOption);
        for (const AlgorithmInfo& algorithm : algorithms()) {
            for (u32 seed = 0; seed < 8; ++seed) {
                const u32 n = std::min(seed % 2 == 0 ? algorithm.exampleN : 3000, algorithm.maxN);
                RunSpec spec = {test::awkwardKeys("random", n, KeyType::Int32), algorithm.name, {}, seed % 3 == 1};
                if (seed > 1)
                    spec.settings = test::randomSettings(spec, seed);
                const QString program = QString::fromStdString(listingProgram(spec));
                for (const QString& line : program.split('\n'))
                    QVERIFY2(line.size() <= 80 &&
                                 !line.contains(QRegularExpression("@|\\t|//:|#if|Key\\b|#include \"")),
                             qPrintable(line));
                // A one-line helper is measured together with the function after it, so it is taken out first.
                const QString code = QString(program).remove(QRegularExpression("\n__.*\\}(?=\n)"));
                for (const QRegularExpressionMatch& match : function.globalMatch(code))
                    QVERIFY2(match.captured().count('\n') < 32, qPrintable(match.captured()));
                // So the lines in the Source view have the numbers that they have in the file.
                QVERIFY(program.toStdString().starts_with(sourceOf(spec)->text({})));
            }
        }
    }

    void theListingFollowsEveryChoice() {
        for (const AlgorithmInfo& algorithm : algorithms()) {
            for (const u32 n : {32, 3000}) {
                std::set<std::string> texts;
                const std::vector<Settings> choices = test::everyChoice(algorithm);
                for (const Settings& choice : choices)
                    texts.insert(
                        sourceOf({test::awkwardKeys("random", n, KeyType::Int32), algorithm.name, choice})->text({}));
                QCOMPARE(texts.size(), choices.size());
            }
        }
    }

    void tooManyKeysAreRefusedButStillListed() {
        const RunSpec spec = {std::make_shared<Dataset>(generate("sorted", maxListingKeys + 1, KeyType::UInt8))};
        QVERIFY(contains(sourceOf(spec)->text({}), "__global__ void bitonicLayer(int* keys"));
        try {
            listingProgram(spec);
            QFAIL("not refused");
        } catch (const InputError& error) {
            QVERIFY(contains(error.what(), "1,048,576"));
        }
    }

    void theTunedKernelComesWithItsHelpers() {
        const std::tuple<std::string, std::string, std::vector<std::string>> cases[] = {
            {"bitonic", "bitonicLayer", {"DEVICE void compareExchange(", "WirePair bitonicPair(", "u32 lowerWire("}},
            {"merge", "mergeRuns", {"class MergeCursor", "DEVICE u32 coRank(", "struct EvenRunSharing"}},
            {"radix", "radixScatter", {"DEVICE void scatterToBuckets(", "struct DecimalDigit"}}};
        for (const auto& [algorithm, kernel, helpers] : cases) {
            const auto source = sourceOf({test::keysOf<int>({2, 1}), algorithm});
            const std::string text = source->tuned()->text(source->tuned()->find(PassInfo{.kernel = kernel}).file);
            for (const std::string& helper : helpers)
                QVERIFY2(contains(text, helper), helper.c_str());
            QVERIFY(!contains(text, "describe()"));
        }
    }
};

SORTSCOPE_TEST(ListingTest)
#include "listing_test.moc"
