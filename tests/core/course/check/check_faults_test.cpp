#include "tests/core/course/check/textbook_sorts.h"

#include <QTest>

#include <random>

namespace sortscope::test {
namespace {

std::vector<int> keysWithTies(std::mt19937& random, u32 n) {
    std::vector<int> keys(n);
    for (int& key : keys)
        key = static_cast<int>(10 + random() % (n / 2));
    return keys;
}

/// Spoils a row at a random place, and returns the first index that it made wrong, or `none` if the place will not do.
u32 plant(FaultKind kind, Run& run, u32 pass, Elements& row, std::mt19937& random) {
    const Outline& outline = *run.outline();
    auto i = static_cast<u32>(random() % row.size());
    auto j = static_cast<u32>(random() % row.size());
    if (kind == FaultKind::WrongDirection) {
        j = i + 1;
        if (outline.passes[pass].shape == PassShape::Layer) {
            const std::vector<Event> layer = run.comparators(pass);
            if (layer.empty())
                return none;
            i = layer[i % layer.size()].index;
            j = std::find_if(layer.begin(), layer.end(), [&](const Event& event) { return event.index == i; })->other;
        }
    }
    if (i == j || j >= row.size() || row[i].value >= outline.n || row[j].value >= outline.n ||
        (row[i].key == row[j].key) != (kind == FaultKind::LostStability))
        return none;
    // Within a bucket of a task-queue sort, any order is right.
    for (const Chunk& chunk : run.row(pass).chunks)
        if (algorithmOf(outline).hasTasks && outline.passes[pass].shape == PassShape::Scatter && !chunk.label.empty() &&
            chunk.range.contains(i) && chunk.range.contains(j))
            return none;

    if (kind == FaultKind::LostKey) {
        row[i] = row[j];
        return i;
    }
    if (kind == FaultKind::PartedValue)
        std::swap(row[i].value, row[j].value);
    else
        std::swap(row[i], row[j]);
    return lesser(i, j);
}

using enum BitonicArrows;

const std::vector<int> distinctKeys = {42, 20, 51, 84, 7, 10, 69, 13, 47, 75, 8, 65, 28, 5, 12, 56};
const std::vector<int> tiedKeys = {4, 2, 5, 5, 7, 2, 4, 7, 4, 7, 2, 2, 5, 4, 9, 5};

/// In `wrongPass`, the comparator of index 4 points the wrong way.
std::vector<Elements> studentBitonic(const std::vector<int>& keys, BitonicArrows arrows = Textbook, TieSwaps ties = {},
                                     u32 wrongPass = none) {
    const StudentProgram program = bitonicProgram(elementsOf(keys), false, arrows, ties);
    return rowsPrintedBy(program, [&](std::size_t pass, Elements& row) {
        for (u32 index = 0; pass == wrongPass && index < row.size(); ++index)
            if (program.threadOf(pass - 1, index) == program.threadOf(pass - 1, 4))
                std::swap(row[index], row[4]);
    });
}

} // namespace

class CheckFaultsTest : public QObject {
    Q_OBJECT

private slots:
    void plantedFaultsAreLocated_data() {
        QTest::addColumn<std::string>("algorithm");
        for (const AlgorithmInfo& algorithm : algorithms())
            QTest::newRow(algorithm.name.c_str()) << algorithm.name;
    }

    void plantedFaultsAreLocated() {
        QFETCH(std::string, algorithm);
        std::mt19937 random(5);
        u32 located = 0;
        for (u32 round = 0; round < 64; ++round) {
            const FaultKind kind = std::array{FaultKind::WrongDirection, FaultKind::LostKey, FaultKind::PartedValue,
                                              FaultKind::LostStability}[round % 4];
            const u32 n = findAlgorithm(algorithm).exampleN;
            RunSpec spec = specOf(algorithm, keysWithTies(random, n - random() % 3));
            spec.descending = random() % 2 == 0;
            BuiltInRun run(spec, backendUnderTest());
            std::vector<Elements> rows = rowsOf(run);
            const bool withValues =
                kind == FaultKind::PartedValue || kind == FaultKind::LostStability || random() % 2 == 0;
            QCOMPARE(checked(spec, printed(rows, withValues)).result.outcome, CheckOutcome::Match);

            u32 pass = 0;
            u32 index = none;
            while (index == none) {
                pass = 1 + random() % run.outline()->lastPass();
                index = movesElements(run.outline()->passes[pass].shape) ? plant(kind, run, pass, rows[pass], random)
                                                                         : none;
            }
            const CheckedDump dump = checked(spec, printed(rows, withValues));
            const Fault fault = dump.result.fault.value_or(Fault{.index = none});
            const std::string said = "round " + std::to_string(round) + ", planted in pass " + std::to_string(pass) +
                                     " at " + std::to_string(index) + '\n' + checkText(dump, false);
            // Another convention may explain the wrong row too, or leave it open which cells are wrong.
            QVERIFY2(!dump.result.fault || fault.row >= pass, said.c_str());
            if (fault.row != pass || fault.pass == none || fault.wrongCells == none)
                continue;
            QVERIFY2(fault.kind == kind && fault.pass == pass && fault.index == index, said.c_str());
            ++located;
            QCOMPARE(fault.expected, std::to_string(rowsOf(run)[pass][index].key));
            QCOMPARE(fault.actual, std::to_string(rows[pass][index].key));
            const bool moved = rowsOf(run)[pass][index] != rows[pass - 1][index] &&
                               printed({rows[pass]}, withValues) != printed({rows[pass - 1]}, withValues);
            QVERIFY2(fault.owner || !moved || run.outline()->passes[pass].shape != PassShape::Layer, said.c_str());
        }
        QVERIFY2(located >= (findAlgorithm(algorithm).isNetwork ? 48 : 30), qPrintable(QString::number(located)));
    }

    void namesTheOwnerInALargeGrid() {
        std::vector<int> keys(4096);
        for (std::size_t i = 0; i < keys.size(); ++i)
            keys[i] = static_cast<int>(i * 2654435761U % 4096);
        // Pass 23 is size 128, stride 32, where thread 1541 compares 2 * 1541 - 1541 % 32 = 3077 with 3109.
        std::vector<Elements> rows = studentBitonic(keys);
        std::swap(rows[23][3077], rows[23][3109]);
        const Fault fault = faultIn(specOf("bitonic", keys), printed(rows), {.blockSize = 100});
        const Owner owner = fault.owner.value_or(Owner{});
        QCOMPARE(std::tuple(fault.pass, fault.index, owner.block, owner.thread), std::tuple(23U, 3077U, 15U, 41U));

        BuiltInRun merge(specOf("merge", distinctKeys), backendUnderTest());
        rows = rowsOf(merge);
        rows[2][13].key = 0;
        QCOMPARE(faultIn(merge.outline()->spec, printed(rows)).owner.value_or(Owner{}).thread, 3U);
    }

    void namesOtherConventions() {
        const auto conventionOf = [](const RunSpec& spec, const std::vector<Elements>& rows) {
            const CheckResult result = checked(spec, printed(rows, true)).result;
            return result.passes(false) && !result.passes(true) ? result.convention : "not another convention";
        };
        const RunSpec bitonic = specOf("bitonic", tiedKeys);
        QCOMPARE(conventionOf(bitonic, studentBitonic(tiedKeys, Flip)), "flip");
        QCOMPARE(conventionOf(bitonic, studentBitonic(tiedKeys, Nvidia)), "nvidia-arrows");
        QCOMPARE(conventionOf(bitonic, studentBitonic(tiedKeys, Textbook, TieSwaps::Descending)), "ties");
        QCOMPARE(conventionOf(bitonic, studentBitonic(tiedKeys, Nvidia, TieSwaps::Descending)), "nvidia-arrows+ties");
        QCOMPARE(conventionOf(specOf("bitonic-argsort", tiedKeys), studentBitonic(tiedKeys, Flip)), "flip");
        QCOMPARE(conventionOf(specOf("bitonic-tiled", tiedKeys, {{"tile", 4}}), studentBitonic(tiedKeys)),
                 "textbook-arrows");

        const auto rows = rowsPrintedBy(bottomUpProgram(elementsOf(tiedKeys), false, 1, true));
        QCOMPARE(conventionOf(specOf("merge", tiedKeys), rows), "ties");
        QCOMPARE(conventionOf(specOf("merge-path", tiedKeys, {{"tile", 4}}), {rows[0], rows[2], rows[3], rows[4]}),
                 "ties");

        const std::vector<int> eleven(distinctKeys.begin(), distinctKeys.begin() + 11);
        BuiltInRun topDown(specOf("merge-topdown", eleven), backendUnderTest());
        QCOMPARE(conventionOf(specOf("merge", eleven), rowsOf(topDown)), "top-down");
        BuiltInRun binary(specOf("radix", eleven, {{"radix", 2}}), backendUnderTest());
        QCOMPARE(conventionOf(specOf("radix", eleven), rowsOf(binary)), "settings");
    }

    void findsAFaultThatSpreadsInAnyConvention() {
        for (const BitonicArrows arrows : {Textbook, Flip, Nvidia}) {
            for (u32 pass = 4; pass <= 10; ++pass) {
                const auto rows = studentBitonic(distinctKeys, arrows, {}, pass);
                const CheckResult result = checked(specOf("bitonic", distinctKeys), printed(rows)).result;
                QCOMPARE(result.fault.value_or(Fault{}).pass, pass);
                QCOMPARE(result.fault.value_or(Fault{}).kind, FaultKind::WrongDirection);
                QCOMPARE(result.convention.empty(), arrows == Textbook);
            }
        }
    }

    void passesMayBeLeftOut() {
        const RunSpec spec = specOf("bitonic", distinctKeys);
        auto rows = studentBitonic(distinctKeys);
        CheckResult result = checked(spec, printed({rows[1], rows[3], rows[6], rows[10], rows[10]})).result;
        QCOMPARE(result.rightPasses, (std::vector<u32>{1, 3, 6, 10, 10}));
        QVERIFY(result.passes(false) && !result.passes(true));
        QCOMPARE(checked(spec, printed({rows[0], rows[1], rows[2]})).result.outcome, CheckOutcome::Unfinished);

        rows = studentBitonic(distinctKeys, Textbook, {}, 5);
        const Fault fault = faultIn(spec, printed({rows[1], rows[3], rows[6], rows[10]}));
        QCOMPARE(std::tuple(fault.earliestPass, fault.latestPass, fault.pass, fault.owner.has_value()),
                 std::tuple(4U, 6U, none, false));
    }

    void aCountOfRowsThatFitsByChanceMisleadsNothing() {
        // Passes 1, 3 and 5 move keys, and the dump has three rows too.
        BuiltInRun run(specOf("merge-path", distinctKeys, {{"tile", 4}}), backendUnderTest());
        std::vector<Elements> rows = rowsOf(run);
        rows[5][9].key = 1;
        const Fault fault = faultIn(run.outline()->spec, printed({rows[3], rows[4], rows[5]}));
        QCOMPARE(std::tuple(fault.row, fault.pass, fault.index), std::tuple(2U, none, 9U));
    }

    void tellsOtherMistakesApart() {
        RunSpec spec = specOf("bitonic", distinctKeys);
        const auto right = studentBitonic(distinctKeys);
        auto rows = right;
        rows[4] = rows[3];
        QCOMPARE(faultIn(spec, printed(rows)).pass, 4U);
        QVERIFY(contains(faultIn(spec, printed(rows)).explanation, "Nothing changed"));
        rows = right;
        std::swap(rows[4][0], rows[4][9]);
        const Fault fault = faultIn(spec, printed(rows));
        QCOMPARE(std::pair(fault.kind, fault.pass), std::pair(FaultKind::Misplaced, 4U));
        rows = right;
        rows[0][3].key = 1;
        QCOMPARE(faultIn(spec, printed(rows)).kind, FaultKind::WrongInput);
        spec.descending = true;
        QVERIFY(contains(faultIn(spec, printed(right)).explanation, "right for an ascending sort"));
    }

    void holdsScheduledBucketsToInvariants() {
        std::mt19937 random(3);
        for (u32 round = 0; round < 20; ++round) {
            const bool withValues = round % 2 == 0;
            BuiltInRun run(specOf("quick3", keysWithTies(random, 60)), backendUnderTest());
            const Outline& outline = *run.outline();
            std::vector<Elements> rows = rowsOf(run);
            // As if atomics had filled each of the first buckets in reverse order.
            u32 scatter = 0;
            while (outline.passes[scatter].shape != PassShape::Scatter)
                ++scatter;
            const std::vector<Chunk> buckets = run.row(scatter).chunks;
            for (const Chunk& bucket : buckets)
                std::reverse(rows[scatter].begin() + bucket.range.begin, rows[scatter].begin() + bucket.range.end);
            QCOMPARE(checked(outline.spec, printed(rows, withValues)).result.outcome, CheckOutcome::InvariantsHold);

            auto broken = rows;
            std::swap(broken[scatter][0], broken[scatter][29]);
            Fault fault = faultIn(outline.spec, printed(broken, withValues));
            QCOMPARE(std::pair(fault.pass, fault.index), std::pair(scatter, 0U));
            broken = rows;
            broken.back()[7].key = 1;
            fault = faultIn(outline.spec, printed(broken, withValues));
            QCOMPARE(std::tuple(fault.kind, fault.row, fault.index),
                     std::tuple(FaultKind::LostKey, outline.lastPass(), 7U));
        }
    }
};

SORTSCOPE_TEST(CheckFaultsTest)

} // namespace sortscope::test

#include "check_faults_test.moc"
