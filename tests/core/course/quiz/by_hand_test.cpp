// Works each question on the GPU out from its words and the sheet's rules alone, as a student would.

#include "core/course/quiz/document.h"
#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"

#include <QRegularExpression>
#include <QTest>

#include <bit>
#include <numeric>
#include <set>

namespace sortscope::test {
namespace {

using HandNumbers = std::vector<u32>;

/// The numbers in the first group of `pattern`.
HandNumbers numbersInPrompt(const Question& question, const char* pattern) {
    HandNumbers numbers;
    const QString part = QRegularExpression(pattern).match(QString::fromStdString(question.prompt)).captured(1);
    for (const auto& match : QRegularExpression(R"(\d+(,\d{3})*)").globalMatch(part))
        numbers.push_back(match.captured().remove(',').toUInt());
    return numbers;
}

HandNumbers memoryByHand(const Question& question) {
    const u32 bytes = numbersInPrompt(question, "A cell has (\\d+)").at(0);
    std::set<u32> sectors;
    std::array<std::set<u32>, 32> banks;
    for (u32 i : numbersInPrompt(question, "their cells are ([^.]*)")) {
        if (const HandNumbers every = numbersInPrompt(question, R"(\(i \+ i / (\d+))"); !every.empty())
            i += i / every[0];
        if (question.prompt.find("XOR") != std::string::npos)
            i ^= i / 16 % 16;
        for (u32 byte = i * bytes; byte < (i + 1) * bytes; ++byte) {
            sectors.insert(byte / 32);
            banks[byte / 4 % 32].insert(byte / 4);
        }
    }
    return {static_cast<u32>(question.kind == QuestionKind::Sectors
                                 ? sectors.size()
                                 : std::ranges::max(banks, {}, &std::set<u32>::size).size())};
}

HandNumbers launchesByHand(const Question& question) {
    const std::string& name = question.outline->spec.algorithm;
    const Settings& settings = question.outline->settings;
    u32 launches = 0;
    if (name == "radix") {
        const u32 base = settings.at("radix");
        HandNumbers keys = numbersInPrompt(question, "keys (.*)");
        while (std::ranges::max(keys) > 0) {
            std::set<u32> digits;
            for (u32& key : keys)
                digits.insert(std::exchange(key, key / base) % base);
            launches += digits.size() > 1 ? 3 : 0;
        }
        return {launches};
    }
    const u32 n = numbersInPrompt(question, "array of (\\S+)").at(0);
    const u32 log = std::bit_width(n - 1);
    if (name == "merge-path") {
        for (u32 run = settings.at("tile"); run < n; run *= settings.at("ways"))
            launches += 2;
        return {1 + launches};
    }
    if (name == "bitonic-tiled") {
        for (u32 size = 2 * settings.at("tile"), strides = 1; size <= 1U << log; size *= 2, ++strides)
            launches += 1 + (strides + settings.at("fuse") - 1) / settings.at("fuse");
        return {1 + launches};
    }
    return {name.starts_with("merge") ? log : log * (log + 1) / 2 + (name == "bitonic-argsort" ? 1 : 0)};
}

HandNumbers ticksByHand(const Question& question) {
    const Outline& outline = *question.outline;
    const std::string& name = outline.spec.algorithm;
    const std::vector<u32>& cells = question.before.values;
    HandNumbers threads;
    if (name == "merge") {
        for (u32 begin = 0; begin < outline.n; begin += 1U << question.pass)
            threads.push_back(2 * std::min(1U << question.pass, outline.n - begin));
    } else if (name == "merge-topdown") {
        threads = {2 * outline.n};
        for (u32 depth = 0; depth < std::bit_width(outline.n - 1) - question.pass; ++depth) {
            for (const u32 ticks : std::exchange(threads, {}))
                threads.insert(threads.end(), {ticks / 4 * 2, ticks - ticks / 4 * 2});
        }
    } else if (name == "bitonic-tiled") {
        const u32 log = std::bit_width(std::min(outline.settings.at("tile"), outline.length) - 1);
        const bool isOnTiles = outline.passes[question.pass].detail.find("tile") != std::string::npos;
        threads.assign(outline.length / 2, !isOnTiles ? 4 : 8 + 4 * (question.pass == 1 ? log * (log + 1) / 2 : log));
    } else {
        const auto rank = [&](u32 index) {
            const int sign = outline.spec.descending ? -1 : 1;
            return cells[index] >= outline.n ? 1000 : sign * std::stoi(outline.data().text(cells[index]));
        };
        for (const auto [a, b] : question.pairs)
            threads.push_back(name == "bitonic-argsort" ? 4 + (rank(a) < 1000) + (rank(b) < 1000)
                              : rank(a) > rank(b)       ? 4
                                                        : 2);
    }
    return {std::accumulate(threads.begin(), threads.end(), 0U), std::ranges::max(threads)};
}

/// The keys in a range that have each of the digit values in the prompt.
HandNumbers digitCountsByHand(const Question& question, u32 first, u32 last) {
    const Outline& outline = *question.outline;
    const u32 base = outline.settings.at("radix");
    const u32 named = QRegularExpression("\\d+")
                          .match(QString::fromStdString(outline.passes[question.pass].group))
                          .captured()
                          .toUInt();
    HandNumbers counts;
    for (const u32 digit : numbersInPrompt(question, "digit values ([\\d, ]*)")) {
        counts.push_back(0);
        for (u32 index = first; index <= last; ++index)
            counts.back() += std::stoul(outline.data().text(question.before.values[index])) /
                                 (base == 10 ? named : 1U << named) % base ==
                             digit;
    }
    return counts;
}

std::optional<HandNumbers> answerByHand(const Question& question) {
    switch (question.kind) {
    case QuestionKind::Sectors:
    case QuestionKind::Banks: return memoryByHand(question);
    case QuestionKind::Launches: return launchesByHand(question);
    case QuestionKind::WorkAndSpan: return ticksByHand(question);
    case QuestionKind::Histogram: {
        const HandNumbers ends = numbersInPrompt(question, "indices (\\d+ to \\d+)");
        return digitCountsByHand(question, ends.at(0), ends.at(1));
    }
    case QuestionKind::Scan: {
        const HandNumbers counts = numbersInPrompt(question, "same order, are ([\\d, ]*)");
        HandNumbers starts;
        for (auto end = counts.begin(); end != counts.end(); ++end)
            starts.push_back(std::accumulate(counts.begin(), end, 0U));
        return counts == digitCountsByHand(question, 0, question.outline->n - 1) ? starts : HandNumbers();
    }
    default: return std::nullopt;
    }
}

} // namespace

class ByHandTest : public QObject {
    Q_OBJECT

private slots:
    void everyAnswerFollowsFromItsWords() {
        std::vector<RunSpec> specs = {{{}, "bitonic-tiled", {{"tile", 32}}},
                                      {{}, "bitonic-tiled", {{"tile", 64}, {"layout", 1}}},
                                      {{}, "bitonic-tiled", {{"tile", 64}, {"layout", 2}, {"fuse", 3}}},
                                      {{}, "bitonic-tiled", {{"tile", 2}, {"fuse", 2}}},
                                      {{}, "bitonic-tiled", {{"tile", 2}}},
                                      {{}, "merge-path", {{"ways", 4}}},
                                      {{}, "merge-path", {{"tile", 48}}},
                                      {{}, "radix", {{"radix", 2}}},
                                      {{}, "radix", {{"radix", 16}}},
                                      {{}, "radix", {{"radix", 256}}}};
        for (const AlgorithmInfo& algorithm : algorithms())
            specs.push_back({{}, algorithm.name});
        std::map<QuestionKind, std::set<HandNumbers>> answers;
        for (u32 seed = 0; RunSpec spec : specs) {
            for (const u32 n : {5, 13, 16, 40}) {
                ++seed;
                spec.data = std::make_shared<Dataset>(generate(seed % 5 == 0 ? "few-distinct" : "small",
                                                               lesser(n, findAlgorithm(spec.algorithm).maxN),
                                                               seed % 3 == 0 ? KeyType::Int64 : KeyType::Int32, seed));
                spec.descending = seed / 2 % 3 == 0;
                BuiltInRun run(spec, backendUnderTest());
                for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
                    for (const QuestionInfo& info : questionKinds) {
                        const std::optional<Question> question = makeQuestion(run, pass, info.kind, seed + pass);
                        if (const auto byHand = question ? answerByHand(*question) : std::nullopt) {
                            QVERIFY2(*byHand == question->answer,
                                     (spec.algorithm + ": " + question->prompt + ' ' + question->answerText).c_str());
                            answers[info.kind].insert(*byHand);
                        }
                    }
                }
            }
        }
        QCOMPARE(answers.size(), 6U);
        for (const auto& [kind, different] : answers)
            QVERIFY(different.size() >= 2);
    }

    void aSheetOfSeveralAlgorithmsStatesWhatItNeeds() {
        const WorksheetRequest request{
            .spec = {{}, "bitonic-tiled"}, .variants = 3, .others = {{{}, "merge"}, {{}, "radix"}}};
        const Worksheet worksheet = makeWorksheet(request, backendUnderTest());
        std::set<QuestionKind> asked;
        for (const SheetPart& part : worksheet.variants.back()) {
            for (const Question& question : part.questions) {
                QVERIFY(answerByHand(question).value_or(question.answer) == question.answer);
                asked.insert(question.kind);
            }
        }
        QCOMPARE(asked.size(), questionKinds.size() - 1);
        const QString sheet =
            QString::fromStdString(sheetsAsMarkdown({layOutWorksheet(worksheet, Edition::Questions).back()}));
        for (const char* rule : {"sectors of 32 bytes", "32 banks", "A tick is", "count from 0", "Part C: Radix"})
            QVERIFY2(sheet.count(rule) == 1, rule);
        QVERIFY(!sheet.contains("Answer"));
    }

    void onlyTheChosenKindsAreAsked() {
        WorksheetRequest request{.spec = {{}, "radix"}, .kinds = {QuestionKind::Scan}};
        const SheetPart part = makeWorksheet(request, backendUnderTest()).variants[0][0];
        QVERIFY(part.table.empty() && part.questions.size() == 1);
        request.kinds.push_back(QuestionKind::CoRank);
        QVERIFY_THROWS_EXCEPTION(InputError, makeWorksheet(request, backendUnderTest()));
    }

    void workAndSpanMayBeNamed() {
        BuiltInRun run({std::make_shared<Dataset>(generate("small", 8)), "merge"}, backendUnderTest());
        const Question question = makeQuestion(run, 2, QuestionKind::WorkAndSpan, 1).value_or(Question());
        for (const char* answer : {"16 8", "Work = 16, span = 8", "span 8 and work 16"})
            QVERIFY(markAnswer(question, answer).right);
        QVERIFY(!markAnswer(question, "8 16").right && !markAnswer(question, "span 16, work 8").right);
    }
};

SORTSCOPE_TEST(ByHandTest)

} // namespace sortscope::test

#include "by_hand_test.moc"
