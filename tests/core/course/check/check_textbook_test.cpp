#include "tests/core/course/check/textbook_sorts.h"

#include <QTest>

#include <random>

namespace sortscope::test {
namespace {

struct Trial {
    RunSpec spec;
    StudentProgram program;
    bool withValues = false;

    CheckedDump check(const std::vector<Elements>& rows) const { return checked(spec, printed(rows, withValues)); }

    std::string told(const std::vector<Elements>& rows, const CheckedDump& dump) const {
        return program.name + (spec.descending ? ", descending\n" : "\n") + checkText(dump, false) +
               printed(rows, withValues);
    }
};

Elements randomElements(std::mt19937& random, u32 n, u32 span, int least = 0) {
    Elements elements;
    while (elements.size() < n)
        elements.push_back({least + static_cast<int>(random() % span), static_cast<u32>(elements.size())});
    return elements;
}

RunSpec specFor(const std::string& algorithm, const Elements& input, bool descending) {
    std::vector<int> keys;
    for (const Element element : input)
        keys.push_back(element.key);
    return {.data = keysOf(keys), .algorithm = algorithm, .descending = descending};
}

Trial randomTrial(const std::string& algorithm, std::mt19937& random) {
    const auto coin = [&] { return random() % 2 == 0; };
    const auto upTo = [&](u32 most) { return 1 + static_cast<u32>(random() % most); };
    const bool descending = coin();
    const u32 radix = upTo(5) == 1 ? 10 : 1U << upTo(16);
    const u32 n = algorithm == "bitonic-tiled" ? 8U << upTo(3) : 7 + upTo(33);
    const u32 span = coin() ? n : algorithm == "radix" ? 1U << (8 + upTo(20)) : 1000;
    const Elements input = randomElements(random, n, span, radix != 10 && coin() ? -static_cast<int>(span / 2) : 0);
    const bool first = coin();
    const bool second = coin();
    const u32 together = coin() ? 1 : upTo(4);
    const u32 firstRun = coin() ? 1 : upTo(6);
    Trial trial{specFor(algorithm, input, descending), {}, coin()};
    if (algorithm == "bitonic")
        trial.program = fused(bitonicProgram(input, descending, first ? BitonicArrows::Flip : BitonicArrows::Textbook,
                                             second ? TieSwaps::All : TieSwaps::None),
                              together);
    else if (algorithm == "bitonic-tiled")
        trial.program = nvidiaProgram(input, descending, 2U << firstRun % 3 << 1);
    else if (algorithm == "odd-even")
        trial.program = fused(oddEvenProgram(input, descending, first ? 1 : 0), together);
    else if (algorithm == "merge-topdown")
        trial.program = topDownProgram(input, descending, first, second);
    else if (algorithm == "radix")
        trial.program = radixProgram(input, descending, radix, first);
    else if (algorithm == "quick")
        trial.program = lomutoProgram(input, descending);
    else
        trial.program = bottomUpProgram(input, descending, firstRun, first);
    return trial;
}

void addAlgorithmRows() {
    QTest::addColumn<std::string>("algorithm");
    for (const char* name :
         {"bitonic", "bitonic-tiled", "odd-even", "merge", "merge-path", "merge-topdown", "radix", "quick"})
        QTest::newRow(name) << std::string(name);
}

/// The environment variable asks for a longer search.
int trialCount() {
    return std::max(40, qEnvironmentVariableIntValue("SORTSCOPE_TEST_TRIALS"));
}

} // namespace

class CheckTextbookTest : public QObject {
    Q_OBJECT

private slots:
    void correctDumpsPass_data() { addAlgorithmRows(); }

    void correctDumpsPass() {
        QFETCH(std::string, algorithm);
        std::mt19937 random(1);
        for (int round = 0; round < trialCount(); ++round) {
            Trial trial = randomTrial(algorithm, random);
            std::vector<Elements> rows = rowsPrintedBy(trial.program);
            if (round % 3 == 1)
                trial.spec.data = nullptr;
            for (std::size_t row = rows.size() - 1; round % 3 == 2 && row-- > 0;)
                if (random() % 2 == 0)
                    rows.erase(rows.begin() + static_cast<std::ptrdiff_t>(row));
            const CheckedDump dump = trial.check(rows);
            QVERIFY2(dump.result.passes(false), trial.told(rows, dump).c_str());
        }
    }

    void aPlantedFaultNeverBlamesAnother_data() { addAlgorithmRows(); }

    void aPlantedFaultNeverBlamesAnother() {
        QFETCH(std::string, algorithm);
        std::mt19937 random(static_cast<u32>(trialCount()));
        int found = 0;
        int owners = 0;
        for (int round = 0; round < trialCount(); ++round) {
            const Trial trial = randomTrial(algorithm, random);
            const std::size_t wrong = 1 + random() % trial.program.launches.size();
            const bool loses = round % 2 == 0;
            u32 index = none;
            u32 other = none;
            std::vector<Elements> rows = rowsPrintedBy(trial.program, [&](std::size_t at, Elements& row) {
                while (at == wrong && index == none) {
                    const auto i = static_cast<u32>(random() % row.size());
                    const auto j = static_cast<u32>(random() % row.size());
                    if (row[i].key == row[j].key)
                        continue;
                    row[i] = loses ? row[j] : std::exchange(row[j], row[i]);
                    index = i;
                    other = loses ? i : j;
                }
            });
            // In some dumps, launches before the wrong one have no row.
            const std::size_t gap = round % 3 == 2 ? random() % wrong : 0;
            rows.erase(rows.begin() + static_cast<std::ptrdiff_t>(wrong - gap),
                       rows.begin() + static_cast<std::ptrdiff_t>(wrong));
            const CheckedDump dump = trial.check(rows);
            const std::string told = "planted in row " + std::to_string(wrong - gap) + " at " + std::to_string(index) +
                                     " of " + trial.told(rows, dump);
            const Fault fault = dump.result.fault.value_or(Fault{.row = none});
            QVERIFY2(loses ? fault.row == wrong - gap : fault.row >= wrong - gap, told.c_str());
            found += fault.row == wrong - gap ? 1 : 0;
            if (fault.owner && fault.row == wrong - gap && algorithm != "quick") {
                QVERIFY2(fault.index == index || fault.index == other, told.c_str());
                QVERIFY2(!trial.program.threadOf ||
                             fault.owner->thread == trial.program.threadOf(wrong - 1, fault.index),
                         told.c_str());
                ++owners;
            }
        }
        QVERIFY2(found > trialCount() * (algorithm == "quick" ? 5 : 9) / 10, qPrintable(QString::number(found)));
        QVERIFY2(owners > trialCount() / 10 || (algorithm != "bitonic" && algorithm != "odd-even"),
                 qPrintable(QString::number(owners)));
    }

    void nvidiasSamplePassesUnderItsName() {
        std::mt19937 random(3);
        for (u32 variant = 0; variant < 8; ++variant) {
            const bool descending = variant & 1;
            const Elements input = randomElements(random, 4096, variant & 2 ? 100 : 1U << 30);
            const Trial trial{specFor("bitonic-tiled", input, descending), nvidiaProgram(input, descending, 1024),
                              (variant & 4) != 0};
            const CheckResult result = trial.check(rowsPrintedBy(trial.program)).result;
            QVERIFY(result.passes(false));
            QCOMPARE(result.passesLeftOut, 0U);
            QCOMPARE(result.convention, variant >= 6 ? "nvidia-arrows+ties" : "nvidia-arrows");
            QVERIFY(result.conventionDescription.starts_with("NVIDIA's sortingNetworks sample, with tiles of 1024"));
        }
    }

    void radixSortsOfFloatsPass() {
        std::mt19937 random(4);
        for (const u32 bits : {1U, 4U, 8U, 11U}) {
            std::vector<float> keys(20);
            for (float& key : keys)
                key = std::uniform_real_distribution<float>(-100, 100)(random);
            std::string text;
            for (u32 shift = 0; shift < 32 + bits; shift += bits) {
                for (const float key : keys)
                    text += QString::number(key, 'g', 9).toStdString() + ' ';
                text += '\n';
                std::ranges::stable_sort(keys, {}, [&](float key) {
                    const auto raw = std::bit_cast<u32>(key);
                    return (u64{key < 0 ? ~raw : raw | 1U << 31} >> shift) % (1U << bits);
                });
            }
            const CheckedDump dump = checked({nullptr, "radix"}, text);
            QVERIFY2(dump.result.passes(false), checkText(dump, false).c_str());
        }
    }

    void hintsNeedTheirSign() {
        std::mt19937 random(5);
        const Elements input = randomElements(random, 16, 250);
        const auto hintsOf = [&](const std::string& algorithm, const std::vector<Elements>& rows) {
            const std::string text = checkText(checked({nullptr, algorithm}, printed(rows)), false);
            QStringList hints;
            for (const char* hint :
                 {"did the kernel launch", "cover the whole", "power of two", "not stable", "ties get"})
                if (contains(text, hint))
                    hints.push_back(hint);
            return hints.join('+');
        };
        const auto right = rowsPrintedBy(bitonicProgram(input));
        auto rows = right;
        std::swap(rows[7][0], rows[7][8]);
        QCOMPARE(hintsOf("bitonic", rows), "");
        rows[7] = rows[6];
        QCOMPARE(hintsOf("bitonic", rows), "did the kernel launch");
        rows = right;
        std::copy(rows[5].begin() + 8, rows[5].end(), rows[6].begin() + 8);
        QCOMPARE(hintsOf("bitonic", rows), "cover the whole");

        rows = rowsPrintedBy(radixProgram(input, false, 4, true), [](std::size_t at, Elements& row) {
            if (at == 2) {
                std::ranges::reverse(row);
                std::ranges::stable_sort(row, {}, [](Element each) { return each.key / 4 % 4; });
            }
        });
        QCOMPARE(hintsOf("radix", rows), "not stable");
        QVERIFY(contains(faultIn({nullptr, "merge"}, "5 2 2 5\n2 5 2 5\n2 0 5 0").explanation, "ties get"));
    }

    void theEndsOfALargeRunNeedNoReplay() {
        std::mt19937 random(6);
        const Elements input = randomElements(random, 1U << 16, 1U << 30);
        Elements result = input;
        std::ranges::stable_sort(result, {}, &Element::key);
        int reports = 0;
        const Progress progress([&](u64, u64) { return ++reports < 100; });
        const auto check = [&] {
            return checkDump(RawInput::memory(printed({input, result}, true), "dump"), {nullptr, "odd-even"},
                             backendUnderTest(), {}, progress)
                .result;
        };
        QCOMPARE(check().outcome, CheckOutcome::Match);
        std::swap(result[40000], result[50000]);
        const Fault fault = check().fault.value_or(Fault{});
        QCOMPARE(std::tuple(fault.index, fault.pass, fault.owner.has_value()), std::tuple(40000U, none, false));
    }
};

SORTSCOPE_TEST(CheckTextbookTest)

} // namespace sortscope::test

#include "check_textbook_test.moc"
