#include "core/course/quiz/conventions.h"
#include "core/course/quiz/worksheet.h"
#include "core/keys/generate.h"
#include "core/keys/words.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/core/course/check/textbook_sorts.h"

#include <QTest>

#include <algorithm>
#include <set>

namespace sortscope::test {
namespace {

std::vector<int> quizKeys(const Question& question, const Row& row) {
    std::vector<int> keys;
    for (const u32 origin : row.values)
        keys.push_back(question.outline->isPadding(origin)
                           ? 1000
                           : std::get<std::vector<int>>(question.outline->data().keys)[origin]);
    return keys;
}

/// Works the answer out from the rows alone, as a student would.
bool agreesWithTheRows(const Question& question) {
    std::vector<int> keys = quizKeys(question, question.before);
    const std::vector<u32>& answer = question.answer;
    switch (question.kind) {
    case QuestionKind::Swaps:
        for (const u32 pair : answer)
            std::swap(keys[question.pairs[pair].first], keys[question.pairs[pair].last]);
        return keys == quizKeys(question, question.after);
    case QuestionKind::NextRow: {
        std::vector<int> given = quizKeys(question, {.values = answer});
        if (question.outline->passes[question.pass].shape == PassShape::Layer) {
            for (const WirePair& pair : question.pairs)
                if (keys[pair.first] > keys[pair.last])
                    std::swap(keys[pair.first], keys[pair.last]);
            return given == keys;
        }
        // Any other pass keeps the keys, and leaves its runs in order.
        return std::ranges::is_permutation(given, keys) &&
               std::ranges::all_of(question.after.chunks, [&](const Chunk& chunk) {
                   return question.outline->passes[question.pass].shape != PassShape::Merge ||
                          chunk.role != ChunkRole::Forward ||
                          std::is_sorted(given.begin() + chunk.range.begin, given.begin() + chunk.range.end);
               });
    }
    case QuestionKind::Partner:
        return std::count(question.pairs.begin(), question.pairs.end(), WirePair{answer[0], answer[1]}) +
                   std::count(question.pairs.begin(), question.pairs.end(), WirePair{answer[1], answer[0]}) ==
               1;
    case QuestionKind::Destination:
        return question.after.values[answer[0]] == question.before.values[question.focus.begin];
    case QuestionKind::CoRank: break;
    // ByHandTest works out the others.
    default: return true;
    }
    // The first keys of the merge are the least, and of equal ones the leftmost: a prefix of each run.
    std::vector<std::pair<int, u32>> merged;
    for (u32 index = question.focus.begin; index < question.focus.end; ++index)
        merged.emplace_back(keys[index], index);
    std::sort(merged.begin(), merged.end());
    const auto left = std::find_if(question.before.chunks.begin(), question.before.chunks.end(),
                                   [&](const Chunk& chunk) { return chunk.range.contains(question.focus.begin); });
    return answer[0] == std::count_if(merged.begin(), merged.begin() + answer[0] + answer[1],
                                      [&](const auto& entry) { return left->range.contains(entry.second); });
}

Question questionOn(const std::string& algorithm, const std::vector<int>& keys, u32 pass, QuestionKind kind) {
    BuiltInRun run(specOf(algorithm, keys), backendUnderTest());
    return makeQuestion(run, pass, kind, 1).value_or(Question{});
}

} // namespace

class QuizTest : public QObject {
    Q_OBJECT

private slots:
    void everyAnswerAgreesWithTheRowsAndIsMarkedRight() {
        std::set<QuestionKind> asked;
        for (const AlgorithmInfo& algorithm : algorithms()) {
            for (u32 seed = 1; seed <= 4; ++seed) {
                const auto data = std::make_shared<Dataset>(generate(
                    seed == 4 ? "few-distinct" : "small", algorithm.exampleN + 1 - seed, KeyType::Int32, seed));
                const bool fourWays = algorithm.name == "merge-path" && seed == 2;
                BuiltInRun run({data, algorithm.name, fourWays ? Settings{{"ways", 4}} : Settings()},
                               backendUnderTest());
                for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
                    for (const QuestionInfo& info : questionKinds) {
                        if (const auto question = makeQuestion(run, pass, info.kind, seed)) {
                            asked.insert(info.kind);
                            QVERIFY2(agreesWithTheRows(*question), (algorithm.name + ": " + question->prompt).c_str());
                            QVERIFY(markAnswer(*question, question->answerText).right);
                            QVERIFY(!question->reason.empty());
                        }
                    }
                }
            }
        }
        QCOMPARE(asked.size(), questionKinds.size());
    }

    void theNextRowIsThatOfTheTextbookProgram() {
        const std::vector<int> keys = {52, 17, 83, 17, 40, 96, 25, 61, 8, 74, 39, 52, 90, 3, 68, 21};
        const Elements input = elementsOf(keys);
        const std::pair<const char*, StudentProgram> programs[] = {{"bitonic", bitonicProgram(input)},
                                                                   {"odd-even", oddEvenProgram(input, false, 0)},
                                                                   {"merge", bottomUpProgram(input, false, 1, false)}};
        for (const auto& [algorithm, program] : programs) {
            const std::vector<Elements> rows = rowsPrintedBy(program);
            for (u32 pass = 1; pass < rows.size(); ++pass) {
                const std::string answer = printed({rows[pass]});
                const Question question = questionOn(algorithm, keys, pass, QuestionKind::NextRow);
                QVERIFY2(markAnswer(question, answer).right, algorithm);
                QCOMPARE(question.answerText + " \n", answer);
            }
        }
    }

    void wrongAnswersGetTheReason() {
        const Question swaps = questionOn("bitonic", {5, 3, 8, 1}, 1, QuestionKind::Swaps);
        QVERIFY(markAnswer(swaps, "(1, 0)").right);
        const Mark mark = markAnswer(swaps, "0:1 2:3");
        QVERIFY(!mark.right);
        QVERIFY2(mark.explanation.starts_with("3:2 does not swap"), mark.explanation.c_str());
        QVERIFY(!markAnswer(swaps, "none").right);

        const Question row = questionOn("bitonic", {5, 3, 8}, 1, QuestionKind::NextRow);
        QVERIFY(markAnswer(row, "[3, 5.0, PAD, 8]").right);
        QVERIFY(markAnswer(row, "3 5 8 pad").explanation.starts_with("Index 2 gets pad from index 3, not 8."));
        QVERIFY(markAnswer(row, "5 3 pad 8").explanation.starts_with("Index 0 gets 3 from index 1, not 5."));

        const Question cut = questionOn("merge", {7, 1, 9, 7}, 2, QuestionKind::CoRank);
        QCOMPARE(cut.answerText, "(2, 0)");
        QVERIFY(!markAnswer(cut, "1 1").right);
    }

    void anAnswerIsGivenInWords() {
        const std::vector<std::string> words = {"New York", "and", "a", "A", "New"};
        BuiltInRun run({std::make_shared<Dataset>(keysOfWords(words)), "merge"}, backendUnderTest());
        const Question question = makeQuestion(run, 1, QuestionKind::NextRow, 1).value_or(Question());
        QCOMPARE(question.answerText, "and \"New York\" A a New");
        QVERIFY(markAnswer(question, question.answerText).right);
        QVERIFY(markAnswer(question, "AND, new york, A a new").right);
        QVERIFY(markAnswer(question, "and New York a A New").explanation.starts_with("Index 2 gets A"));
        QVERIFY(markAnswer(question, "2 4 0 1 3").explanation.starts_with("Index 0 gets and"));
    }

    void malformedAnswersAreNotMarked() {
        const auto mark = [](QuestionKind kind, const char* answer) {
            return markAnswer(questionOn("bitonic", {5, 3, 8, 1}, 1, kind), answer);
        };
        QVERIFY_THROWS_EXCEPTION(InputError, mark(QuestionKind::NextRow, "3 5 8"));
        QVERIFY_THROWS_EXCEPTION(InputError, mark(QuestionKind::NextRow, "3 5 8 x"));
        QVERIFY_THROWS_EXCEPTION(InputError, mark(QuestionKind::Swaps, "0:2"));
        QVERIFY_THROWS_EXCEPTION(InputError, mark(QuestionKind::Partner, "1"));
    }

    void variantsDifferAndAreWorthSorting() {
        for (const AlgorithmInfo& algorithm : algorithms()) {
            WorksheetRequest request{.spec = {nullptr, algorithm.name}, .seed = 7, .variants = 6};
            const Worksheet sheet = makeWorksheet(request, backendUnderTest());
            std::set<std::vector<int>> inputs;
            for (const Variant& parts : sheet.variants) {
                const SheetPart& variant = parts.front();
                const std::vector<int> keys = quizKeys(variant.table.front(), variant.table.front().before);
                QVERIFY(!std::is_sorted(keys.begin(), keys.end()) && !std::is_sorted(keys.rbegin(), keys.rend()));
                inputs.insert(keys);
                QVERIFY(std::all_of(variant.questions.begin(), variant.questions.end(), agreesWithTheRows));
                for (const std::string& line : rulesOfSort(*variant.outline))
                    QVERIFY(line != algorithm.summary && line.find('{') == std::string::npos);
            }
            QCOMPARE(inputs.size(), 6U);
            request.variants = 2;
            QCOMPARE(makeWorksheet(request, backendUnderTest()).variants[1][0].table.back().answerText,
                     sheet.variants[1][0].table.back().answerText);
        }
    }

    void trivialInputsAreRefused() {
        const auto backend = backendUnderTest();
        QVERIFY_THROWS_EXCEPTION(InputError, makeWorksheet({.shape = "sorted"}, backend));
        QVERIFY_THROWS_EXCEPTION(InputError, makeWorksheet({.shape = "equal"}, backend));
        QVERIFY_THROWS_EXCEPTION(InputError, makeWorksheet({.shape = "reversed", .variants = 2}, backend));
        QVERIFY_THROWS_EXCEPTION(InputError, makeWorksheet({.n = 2}, backend));
    }
};

SORTSCOPE_TEST(QuizTest)

} // namespace sortscope::test

#include "quiz_test.moc"
