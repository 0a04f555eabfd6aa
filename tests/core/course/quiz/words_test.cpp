#include "core/course/quiz/question.h"
#include "core/keys/words.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"

#include <QTest>

namespace sortscope {

class QuizWordsTest : public QObject {
    Q_OBJECT

private slots:
    void anAnswerIsGivenInWords() {
        const std::vector<std::string> words = {"New York", "and", "a", "A", "New"};
        BuiltInRun run({.data = std::make_shared<Dataset>(keysOfWords(words)), .algorithm = "merge"},
                       test::backendUnderTest());
        const Question question = makeQuestion(run, 1, QuestionKind::NextRow, 1).value_or(Question());
        QCOMPARE(question.answerText, "and \"New York\" A a New");
        QVERIFY(markAnswer(question, question.answerText).right);
        QVERIFY(markAnswer(question, "AND, new york, A a new").right);
        QCOMPARE(markAnswer(question, "and New York a A New").wrongIndices, (std::vector<u32>{2, 3}));
        QCOMPARE(markAnswer(question, "2 4 0 1 3").wrongIndices.size(), 5U);
    }
};

SORTSCOPE_TEST(QuizWordsTest)

} // namespace sortscope

#include "words_test.moc"
