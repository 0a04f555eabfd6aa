#include "core/course/network/read.h"
#include "core/files/output/file.h"
#include "tests/support/program.h"
#include "tests/ui/window/driver.h"
#include "ui/course/check_dialog.h"
#include "ui/course/network_lab.h"
#include "ui/course/quiz_panel.h"
#include "ui/course/wire_editor.h"
#include "ui/course/worksheet_dialog.h"
#include "ui/dialogs/scene_preview.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>
#include <QTemporaryDir>

namespace sortscope::test {
namespace {

/// Driver::settle() gives the focus back to the main window.
void activateTool(QWidget& dialog) {
    dialog.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&dialog));
}

template <class Dialog>
Dialog& openTool(Driver& user, const QString& keys) {
    user.perform(keys);
    auto& dialog = user.find<Dialog>();
    activateTool(dialog);
    return dialog;
}

void clickButton(const QWidget& parent, const char* name) {
    QTest::mouseClick(&child<QPushButton>(parent, name), Qt::LeftButton);
}

void pasteNetwork(Driver& user, const QString& text) {
    QGuiApplication::clipboard()->setText(text);
    user.press("Ctrl+V");
}

} // namespace

class CourseToolsTest : public QObject {
    Q_OBJECT

private slots:
    void checkShowsBothRunsAndLeadsToThePass() {
        Driver user;
        auto& dialog = openTool<CheckDialog>(user, "Ctrl+K");
        auto& text = child<QPlainTextEdit>(dialog, "dump");
        text.setPlainText("5 3 8 1\n3 <b> 8 1");
        user.perform("Ctrl+Return");
        QVERIFY(labelText(dialog, "details").contains("line 2, column 3"));

        text.setPlainText("5 3 8 1\nk=2 j=1: 3 5 8 1\nk=4 j=2: 3 5 8 1\nk=4 j=1: 3 5 1 8");
        activateTool(dialog);
        user.perform("Ctrl+Return");
        QVERIFY2(labelText(dialog, "headline").startsWith("Wrong direction in pass 2"),
                 qPrintable(labelText(dialog, "headline")));
        dialog.saveThreadTable(folder_.filePath("threads.csv"));
        user.settle();
        QVERIFY(fileBytes(folder_.filePath("threads.csv")).contains("\n2,0,1,1,3,ascending,swap,0\n"));
        clickButton(dialog, "show");
        user.settle();
        QCOMPARE(user.shown().pass, 2U);
        QCOMPARE(user.keys(), "3 5 8 1");
        QCOMPARE(user.session.data(Pane::Main)->frame->after().differences, (std::vector<u32>{1, 3}));
        QCOMPARE(user.session.data(Pane::Rival)->frame->after().values, (std::vector<u32>{1, 3, 2, 0}));
        user.perform("Right");
        QCOMPARE(user.keys(), "3 5 1 8");
    }

    void checkReadsItsFileAgain() {
        Driver user;
        auto& dialog = openTool<CheckDialog>(user, "Ctrl+K");
        const QString path = folder_.filePath("dump.txt");
        writeFile(path.toStdString(), "5 3\n3 3\n");
        dialog.openFile(path);
        user.settle();
        QVERIFY(labelText(dialog, "headline").startsWith("Lost or duplicated key"));
        writeFile(path.toStdString(), "5 3\n3 5\n", Replacing::EvenAnInput);
        clickButton(dialog, "check");
        user.settle();
        QVERIFY(labelText(dialog, "headline").startsWith("Correct"));
    }

    void theLabIsEditedByMouseAndKeyboard() {
        Driver user;
        auto& lab = openTool<NetworkLab>(user, "Ctrl+Shift+N");
        auto* editor = lab.findChild<WireEditor*>();
        pasteNetwork(user, "[(0,1),(1,2)]");
        QTRY_VERIFY(labelText(lab, "facts").contains("1 1 0"));

        const auto click = [&](double x, u32 wire) {
            QTest::mouseClick(editor, Qt::LeftButton, {}, QPointF(x, editor->diagram().wireY(wire)).toPoint());
        };
        click(editor->diagram().layers.back().center().x(), 1);
        click(editor->diagram().layers.back().center().x(), 0);
        QCOMPARE(lab.network(), parseNetwork("0:1,1:2,0:1"));
        QTRY_VERIFY(labelText(lab, "headline").startsWith("It sorts"));
        click(editor->diagram().comparatorX[1][0], 2);
        QCOMPARE(lab.network(), parseNetwork("0:1,0:1", {.wires = 3}));
        user.press("Ctrl+Z Ctrl+Z");
        QCOMPARE(lab.network(), parseNetwork("0:1,1:2"));

        user.press("Home Up Up Space Down Down Shift+Space");
        QCOMPARE(lab.network(), parseNetwork("2:0,0:1,1:2"));
        user.press("Right Del Left Space Escape");
        QCOMPARE(lab.network(), parseNetwork("0:1,1:2"));
        QVERIFY(lab.isVisible());

        lab.exportFile(folder_.filePath("network.json"), NetworkFormat::Json);
        QCOMPARE(readNetworkFile(folder_.filePath("network.json").toStdString()), lab.network());
        QTRY_VERIFY(labelText(lab, "facts").contains("1 1 0"));
        user.player.setSpeed(8);
        clickButton(lab, "play");
        QTRY_COMPARE(user.shown().pass, 2U);
        user.settle();
        QCOMPARE(user.keys(), "1 0 1");
    }

    void theLabRenumbersRefusesAndCancels() {
        Driver user;
        auto& lab = openTool<NetworkLab>(user, "Ctrl+Shift+N");
        pasteNetwork(user, "1:2,2:3,1:2");
        QTRY_VERIFY(labelText(lab, "facts").contains("numbered from 1?"));
        lab.findChild<QCheckBox*>()->click();
        QTRY_VERIFY(labelText(lab, "headline").startsWith("It sorts"));
        pasteNetwork(user, "1:2,x");
        QVERIFY(labelText(lab, "error").contains("column 5"));
        QVERIFY(!labelText(lab, "headline").startsWith("It sorts"));
        QCOMPARE(lab.network().wires, 3U);

        pasteNetwork(user, brickWall(1));
        QVERIFY(lab.findChild<QProgressBar*>()->isVisible());
        clickButton(lab, "cancel");
        QCOMPARE(labelText(lab, "headline"), "Not verified");
        pasteNetwork(user, "1:2");
        QTRY_VERIFY(labelText(lab, "headline").startsWith("It sorts"));
    }

    void theQuizMarksAndThenPlays() {
        Driver user(startOn(specOf({5, 3, 8, 1})));
        user.perform("Ctrl+U");
        auto& quiz = user.find<QuizPanel>();
        QVERIFY(user.player.hidesFuture());
        QCOMPARE(quiz.question()->kind, QuestionKind::Swaps);
        user.perform("Space Return");
        QCOMPARE(labelText(quiz, "verdict"), "Right");
        QCOMPARE(user.shown().pass, 1U);

        user.perform("Return");
        QCOMPARE(quiz.question()->kind, QuestionKind::NextRow);
        quiz.findChild<QLineEdit*>()->setText("3 5 8");
        user.perform("Return");
        QCOMPARE(user.shown().pass, 1U);
        quiz.findChild<QLineEdit*>()->setText("3 5 8 1");
        user.perform("Return");
        QCOMPARE(labelText(quiz, "verdict"), "Not quite");
        QVERIFY(labelText(quiz, "reason").startsWith("Index 1 gets 1 from index 3"));
        QVERIFY(labelText(quiz, "score").startsWith("1 of 2"));

        user.window.findChild<QAction*>("closeBeside")->trigger();
        QTRY_VERIFY(!user.player.hidesFuture());
    }

    void theQuizAsksAboutTheGpuWithItsRules() {
        Driver user(startOn(specOf({5, 3, 8, 1}, "merge")));
        user.perform("Ctrl+U");
        auto& quiz = user.find<QuizPanel>();
        auto& kinds = child<QComboBox>(quiz);
        kinds.setCurrentText("Work and span");
        emit kinds.activated(kinds.currentIndex());
        QVERIFY(labelText(quiz, "conventions").startsWith("A tick is"));
        quiz.findChild<QLineEdit*>()->setText("8 4");
        clickButton(quiz, "advance");
        QCOMPARE(labelText(quiz, "verdict"), "Right");
    }

    void theQuizGoesThroughEveryAlgorithm() {
        Driver user;
        user.player.setReducedMotion(true);
        user.perform("Ctrl+U");
        auto& quiz = user.find<QuizPanel>();
        for (const AlgorithmInfo& algorithm : algorithms()) {
            QVERIFY(user.window.load(builtInRun(generatedSpec(7, algorithm.name))));
            user.settle();
            u32 answered = 0;
            for (int clicks = 0; clicks < 40 && user.shown().pass < user.session.outline()->lastPass(); ++clicks) {
                const Question* question = quiz.question();
                const bool answers = question && question->pass > user.shown().pass;
                if (answers) {
                    quiz.findChild<QLineEdit*>()->setText(QString::fromStdString(question->answerText));
                    for (const u32 pair : question->kind == QuestionKind::Swaps ? question->answer : std::vector<u32>())
                        quiz.findChildren<QCheckBox*>()[pair]->click();
                } else if (!question && child<QPushButton>(quiz, "advance").text() == "New keys") {
                    break;
                }
                clickButton(quiz, "advance");
                user.settle();
                answered += answers ? 1 : 0;
            }
            QVERIFY2(answered > 0, algorithm.name.c_str());
            QVERIFY(labelText(quiz, "score").startsWith(QString("%1 of %1").arg(answered)));
        }
    }

    void worksheetsArePreviewedAndSaved() {
        Driver user(startOn(specOf({1, 2, 3, 4}, "merge")));
        auto& dialog = openTool<WorksheetDialog>(user, "Ctrl+Shift+W");
        QVERIFY(!dialog.findChild<ScenePreview*>()->scene().shapes.empty());
        dialog.findChild<QCheckBox*>()->click();
        user.settle();
        QVERIFY(labelText(dialog, "error").contains("sorted already"));
        dialog.findChild<QCheckBox*>()->click();
        child<QSpinBox>(dialog, "variants").setValue(3);
        child<QAction>(dialog, "radixOnSheet").trigger();
        dialog.save(folder_.filePath("exam.md"));
        user.settle();
        QCOMPARE(fileBytes(folder_.filePath("exam.md")).count(", variant "), 3);
        QCOMPARE(fileBytes(folder_.filePath("exam.md")).count("Part B: Radix"), 3);
        QCOMPARE(fileBytes(folder_.filePath("exam-key.md")).count("answer key"), 3);
    }

private:
    QTemporaryDir folder_;
};

SORTSCOPE_TEST(CourseToolsTest)

} // namespace sortscope::test

#include "course_tools_test.moc"
