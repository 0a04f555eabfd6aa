#include "tests/ui/window/coder.h"

#include <QApplication>
#include <QPushButton>
#include <QTextBlock>

namespace sortscope::test {

/// The code pane as an editor. Nothing here runs a program.
class CodeEditingTest : public QObject {
    Q_OBJECT

private slots:
    void typingSetsOffNoShortcut() {
        const SourceFolder folder;
        Coder user({folder.write("a.cu", "")});
        const Preferences look = *user.workspace.look;
        const auto outline = user.session.outline();
        QString all;
        for (char letter = '~'; letter >= ' '; --letter)
            all += letter;
        for (const QChar letter : all)
            QTest::keyClick(user.window.windowHandle(), letter.toLatin1(),
                            letter.isUpper() ? Qt::ShiftModifier : Qt::NoModifier);
        user.perform("Left Right Up Down Home End PgUp PgDown Shift+Left Ctrl+Left");
        QCOMPARE(user.editor().toPlainText().toLower(), all.toLower());
        QVERIFY(*user.workspace.look == look && user.session.outline() == outline);
        QCOMPARE(user.player.cursor(), Cursor{});
    }

    void indentsCommentsFindsAndUndoes() {
        const SourceFolder folder;
        Coder user({folder.write("a.cu", "void f() {\n  g();\n}\n")});
        MarkedEditor& editor = user.editor();
        user.press("Down End Return");
        QTest::keyClicks(&editor, "if (x) {");
        user.press("Return");
        QTest::keyClicks(&editor, "h();");
        user.press("Ctrl+/ Return");
        QTest::keyClicks(&editor, "}");
        QCOMPARE(editor.toPlainText(), "void f() {\n  g();\n  if (x) {\n    // h();\n  }\n}\n");
        user.press("Up Ctrl+/ Ctrl+A Tab");
        QCOMPARE(editor.toPlainText(), "  void f() {\n    g();\n    if (x) {\n      h();\n    }\n  }\n");
        user.press("Ctrl+Z Ctrl+End Ctrl+F");
        QTest::keyClicks(QApplication::focusWidget(), "();");
        QCOMPARE(editor.textCursor().blockNumber(), 1);
        user.press("Return Esc");
        QCOMPARE(editor.textCursor().block().text(), "    h();");
        QVERIFY(editor.hasFocus());
        while (editor.document()->isUndoAvailable())
            user.press("Ctrl+Z");
        QCOMPARE(editor.toPlainText(), "void f() {\n  g();\n}\n");
        QVERIFY(user.window.close());
    }

    void aFileKeepsItsForm_data() {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        const auto add = [](const char* name, const QByteArray& form) {
            QTest::newRow(name) << form << QByteArray(form).replace('Q', 'z');
        };
        add("Windows", "\xEF\xBB\xBF// \xC3\xA9\xC2\xA0x\r\nint Q;\r\n");
        add("old Mac, no last line end", "// a\rint Q;\r// b");
        add("mixed", "// a\n// b\r\n\r\nint Q;\n// c\r\n\n// d\r");
        add("not UTF-8", "// \xE9\x80\x85\xA0\xD6\xD0\r\nint Q;\r\n");
        add("UTF-16", QByteArray("\xFF\xFEQ\0;\0\r\0\n\0\xE9\0", 12));
        add("UTF-16, big end first", QByteArray("\xFE\xFF\0Q\0;\0\n", 8));
    }

    void aFileKeepsItsForm() {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, after);
        const SourceFolder folder;
        Coder user({folder.write("a.cu", before)});
        user.retype("Q", "z");
        user.perform("Ctrl+S");
        QCOMPARE(folder.read("a.cu"), after);
        QVERIFY(!user.session.outline()->program);
    }

    void aCharacterThatTheFileCannotHoldIsRefused() {
        const SourceFolder folder;
        Coder user({folder.write("a.cu", "// \xE9\n")});
        user.editor().appendPlainText(QChar(0x3A9));
        user.perform("Ctrl+S");
        QVERIFY2(user.message().contains("line 3"), qPrintable(user.message()));
        QCOMPARE(folder.read("a.cu"), "// \xE9\n");
    }

    void unsavedTextIsAskedAbout() {
        const SourceFolder folder;
        Coder user({folder.write("a.cu", "int a;\n")});
        user.retype("a;", "b;");
        user.answer(QMessageBox::Cancel);
        QVERIFY(!user.window.close());
        user.settle();
        user.answer(QMessageBox::Cancel);
        user.drop({folder.write("b.cu", "int c;\n")});
        QCOMPARE(user.editor().toPlainText(), "int b;\n");
        user.drop({folder.write("built.cu", QByteArray("\177ELF\0\0", 6))});
        QVERIFY(user.message().contains("not source code"));
        user.answer(QMessageBox::Save);
        user.drop({folder.path("b.cu")});
        QCOMPARE(user.editor().toPlainText(), "int c;\n");
        QCOMPARE(folder.read("a.cu"), "int b;\n");
    }

    void aChangeOnDiskNeverMeetsEditsSilently() {
        const SourceFolder folder;
        Coder user({folder.write("a.cu", "int a;\n")});
        user.retype("a;", "mine;");
        folder.replace("a.cu", "int theirs;\n");
        user.answer(QMessageBox::Cancel);
        user.perform("Ctrl+S");
        QCOMPARE(folder.read("a.cu"), "int theirs;\n");
        QVERIFY(user.find("conflict").isVisible());
        user.find<QPushButton>("loadFile").click();
        QCOMPARE(user.editor().toPlainText(), "int theirs;\n");
        user.editor().undo();
        QCOMPARE(user.editor().toPlainText(), "int mine;\n");

        folder.write("a.cu", "int again;\n");
        QTRY_VERIFY(user.find("conflict").isVisible());
        user.answer(QMessageBox::Save);
        user.pickFile(folder.path("mine.cu"));
        user.perform("Ctrl+S");
        QCOMPARE(folder.read("a.cu") + folder.read("mine.cu"), "int again;\nint mine;\n");
    }

    void editsSurviveACrash() {
        const SourceFolder folder;
        const QString recovery = folder.path("recovery");
        const auto drafts = [&] { return QDir(recovery).entryList({"*.json"}); };
        {
            Coder user({folder.write("a.cu", "int a;\r\n")}, recovery);
            user.retype("a;", "kept;");
            QTRY_COMPARE(drafts().size(), 1);
            QVERIFY(!Coder({}, recovery).find("codePane").isVisible());
        }
        QCOMPARE(Coder({folder.write("b.cu", "int b;\n")}, recovery).editor().toPlainText(), "int b;\n");
        folder.write("a.cu", "int meanwhile;\r\n");
        Coder user({}, recovery);
        QCOMPARE(user.editor().toPlainText(), "int kept;\n");
        QVERIFY(user.message().contains("unsaved code is back"));
        user.answer(QMessageBox::Discard);
        user.perform("Ctrl+S");
        QCOMPARE(folder.read("a.cu"), "int kept;\r\n");
        QTRY_VERIFY(drafts().empty());
    }
};

SORTSCOPE_TEST(CodeEditingTest)

} // namespace sortscope::test

#include "code_editing_test.moc"
