#include "tests/core/course/check/dumps.h"

#include <QTest>

#include <numeric>
#include <random>
#include <set>

namespace sortscope::test {

/// A dump, opened as a recorded run.
class DumpRunTest : public QObject {
    Q_OBJECT

    static RunOpener openerOf(const RunSpec& spec, const std::string& text) {
        return *checked(spec, text, {.keepsRows = true}).result.run;
    }

    static std::unique_ptr<Run> open(const RunOpener& opener) { return opener.open(backendUnderTest(), 0, {}); }

    /// A copy is marked with + and a foreign value with ?.
    static std::string textOf(Run& run, u32 pass) {
        std::string text;
        for (const u32 element : run.row(pass).values) {
            const OddElement* odd = run.outline()->odd(element);
            text += element == none ? "_" : run.outline()->isPadding(element) ? "pad" : run.outline()->text(element);
            text += !odd ? " " : odd->copyOf == none ? "? " : "+ ";
        }
        return text;
    }

private slots:
    void copiesAndForeignValuesAreElementsOfTheirOwn() {
        const RunOpener opener = openerOf({}, "5 3 8 1\n3 5 8 1\n3 3 8 -7\n-7 3 8 3\n");
        const auto run = open(opener);
        QCOMPARE(textOf(*run, 0), "5 3 8 1 ");
        QCOMPARE(textOf(*run, 2), "3 3+ 8 -7? ");
        QCOMPARE(textOf(*run, 3), "-7? 3+ 8 3 ");
        QCOMPARE(run->locate(2, 0), none);
        QCOMPARE(run->locate(3, 1), 3U);
        QCOMPARE(run->row(2).differences, (std::vector<u32>{1, 3}));
        QVERIFY(!run->outline()->can.step && !run->outline()->can.rerun && !run->outline()->backend);
        QCOMPARE(textOf(*open(*opener.reference), 2), "3 1 8 5 ");
    }

    void theCopyIsTheOneInTheWrongCell() {
        const auto run = open(openerOf({nullptr, "bitonic"},
                                       "52 17 83 24 40 96 31 61\n17 52 83 24 40 96 61 31\n17 24 83 52 61 96 61 31"));
        QCOMPARE(textOf(*run, 2), "17 24 83 52 61 96 61+ 31 ");
    }

    void everyRowReadsAsItWasPrintedWhateverWentWrong() {
        std::mt19937 random(11);
        for (u32 trial = 0; trial < 120; ++trial) {
            std::vector<int> keys(8 << trial % 2);
            for (int& key : keys)
                key = static_cast<int>(10 + random() % (trial % 3 == 0 ? 9 : 900));
            const std::string algorithm = std::array{"bitonic", "merge", "odd-even", "radix", "quick"}[trial % 5];
            const RunSpec spec = specOf(algorithm, keys);
            BuiltInRun right(spec, backendUnderTest());
            std::vector<Elements> rows = rowsOf(right);
            const std::size_t index = random() % keys.size();
            const Element wrong = trial % 4 == 0 ? Element{-1, 0} : rows[0][random() % keys.size()];
            for (std::size_t row = 1 + random() % (rows.size() - 1); row < rows.size(); ++row)
                rows[row][index] = wrong;

            const auto run = open(openerOf(spec, printed(rows, trial % 7 < 3)));
            QCOMPARE(run->outline()->passes.size(), rows.size());
            for (u32 row = 0; row < rows.size(); ++row) {
                const std::vector<u32> cells = run->row(row).values;
                QCOMPARE(std::set(cells.begin(), cells.end()).size(), keys.size());
                for (u32 i = 0; i < keys.size(); ++i)
                    QCOMPARE(run->outline()->text(cells[i]), std::to_string(rows[row][i].key));
            }
        }
    }

    void aSummaryCountsEveryKeyAndKeepsTheDifference() {
        std::vector<Elements> rows(2);
        for (int i = 0; i < 5000; ++i) {
            rows[0].push_back({5000 - i});
            rows[1].push_back({i == 4321 ? 7 : i + 1});
        }
        const auto run = open(openerOf({nullptr, "merge"}, printed(rows)));
        const Row row = run->row(1, {.columns = 50});
        QVERIFY(row.summary && row.values.empty());
        for (const Summary::Column& column : row.summary->columns)
            QCOMPARE(column.keys, 100U);
        QCOMPARE(std::reduce(row.summary->density.begin(), row.summary->density.end()), 5000U);
        QVERIFY(row.summary->columns[43].least < 0.01F && row.summary->columns[42].least > 0.8F);
        QCOMPARE(row.differences, std::vector<u32>{4321});
    }
};

SORTSCOPE_TEST(DumpRunTest)

} // namespace sortscope::test

#include "dump_run_test.moc"
