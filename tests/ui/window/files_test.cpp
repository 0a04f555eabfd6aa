#include "core/files/output/file.h"
#include "tests/support/program.h"
#include "tests/ui/window/driver.h"
#include "ui/dialogs/scene_preview.h"
#include "ui/panels/fact_table.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTemporaryDir>

namespace sortscope::test {

class FilesTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    QString fileWith(const QString& name, std::string_view bytes) const {
        writeFile(folder_.filePath(name).toStdString(), bytes);
        return folder_.filePath(name);
    }

    static QWidget& exportTo(Driver& user, const QString& path) {
        QWidget& dialog = user.beginExport(path);
        user.settle();
        return dialog;
    }

private slots:
    void initTestCase() { QApplication::setAttribute(Qt::AA_DontUseNativeDialogs); }

    void typedKeysAreCheckedAsTheyAreTyped() {
        Driver user;
        user.onDialog([&](QWidget& dialog) {
            auto& text = child<QPlainTextEdit>(dialog, "keys");
            QTest::keyClicks(&text, "1 x");
            user.press("Return");
            QVERIFY(dialog.isVisible());
            QVERIFY(labelText(dialog, "status").contains(QRegularExpression("column 3.*x")));
            user.press("Backspace");
            QTest::keyClicks(&text, "9007199254740993 -2 9007199254740992");
            user.press("Return");
        });
        user.perform("I");
        user.perform("End D");
        QCOMPARE(user.keys(), "9007199254740993 9007199254740992 1 -2");
    }

    void keysAreGenerated() {
        Driver user;
        user.onDialog([&](QWidget& dialog) {
            child<QComboBox>(dialog, "shape").setCurrentText("equal");
            user.press("5 Return");
        });
        user.perform("Ctrl+G");
        const QStringList keys = user.keys().split(' ');
        QCOMPARE(keys, QStringList(5, keys.front()));
    }

    void aBadPasteChangesNothing() {
        Driver user(startOn(specOf({2, 1})));
        user.perform("Right");
        user.paste("1 <b>x 3");
        QVERIFY(user.message().contains("<b>x"));
        QCOMPARE(user.find<QLabel>("message").textFormat(), Qt::PlainText);
        QCOMPARE(user.keys(), "1 2");
        user.paste("[3, 1, 2]");
        QCOMPARE(user.keys(), "3 1 2");
        QVERIFY(user.message().endsWith("took a list of 3 keys"));
    }

    void aTableOffersItsColumnsAgainUntilOneCanBeRead() {
        Driver user;
        const QString path = fileWith("rain.csv", "Town;Days;Rain\r\nOslo;11;7,5\r\nRome;n/a;2,25\r\nYork;9;3,5\r\n");
        user.onDialog([&](QWidget& dialog) {
            QCOMPARE(child<QComboBox>(dialog, "keyColumn").currentText(), "Days");
            QCOMPARE(child<QComboBox>(dialog, "labelColumn").currentText(), "Town");
            user.press("Return");
        });
        user.onDialog([&](QWidget& dialog) {
            child<QComboBox>(dialog, "labelColumn").setCurrentText("Town");
            user.press("Down Return");
        });
        user.drop({path});
        user.perform("End");
        QCOMPARE(user.keys(), "2.25 3.5 7.5");
        QCOMPARE(user.session.outline()->data().labels, (std::vector<std::string>{"Oslo", "Rome", "York"}));
    }

    void aFileIsOpened() {
        Driver user;
        user.pickFile(fileWith("list.txt", "4\n2\n6\n"));
        user.perform("Ctrl+O");
        QCOMPARE(user.keys(), "4 2 6");
    }

    void thePictureIsCopied() {
        Driver user;
        user.perform("Ctrl+C");
        QCOMPARE(QApplication::clipboard()->image().size(), user.canvas().size() * 2);
    }

    void picturesAreExportedAsPreviewed() {
        Driver user(startOn(specOf({4, 3, 2, 1}, "merge")));
        user.perform("Right");
        QWidget* dialog = &exportTo(user, folder_.filePath("one.png"));
        QTRY_VERIFY(dialog->findChild<ScenePreview*>()->scene().title.startsWith("Pass 1 of 2"));
        user.perform("Return");
        QCOMPARE(QImage(folder_.filePath("one.png")).size(), QSize(1920, 1080));

        dialog = &exportTo(user, folder_.filePath("all.svg"));
        child<QComboBox>(*dialog, "span").setCurrentText("All");
        user.perform("Return");
        QVERIFY(fileBytes(folder_.filePath("all-002.svg")).contains("Pass 2 of 2"));

        fileWith("all-001.svg", "mine");
        dialog = &exportTo(user, folder_.filePath("all.svg"));
        user.answer(QMessageBox::No);
        child<QPushButton>(*dialog, "accept").click();
        user.settle();
        QCOMPARE(fileBytes(folder_.filePath("all-001.svg")), "mine");
    }

    void everyFormatIsExportedFromTheOneDialog() {
        Driver user(startOn(specOf({2, 1}, "merge")));
        const std::map<QString, QByteArray> marks = {{"pdf", "%PDF"},
                                                     {"gif", "GIF89a"},
                                                     {"html", "<img"},
                                                     {"tex", "tikzpicture"},
                                                     {"txt", "||"},
                                                     {"md", "| "},
                                                     {"json", "\"passes\""},
                                                     {"npy", "NUMPY"},
                                                     {"sortscope", "\"sortscope\""},
                                                     {"cu", "__global__ void mergeRuns("}};
        for (const auto& [extension, mark] : marks) {
            const QString path = folder_.filePath("each." + extension);
            const QWidget& dialog = exportTo(user, path);
            child<QSpinBox>(dialog, "Width").setValue(640);
            child<QSpinBox>(dialog, "Height").setValue(360);
            user.perform("Return");
            QVERIFY2(fileBytes(path).contains(mark), qPrintable(extension + ": " + user.message()));
        }
    }

    void anAbsurdExportIsRefusedAtOnce() {
        Driver user(startOn(generatedSpec(1 << 16, "odd-even")));
        const QWidget& dialog = exportTo(user, folder_.filePath("long.gif"));
        QVERIFY(!child<QPushButton>(dialog, "accept").isEnabled());
        QVERIFY(labelText(dialog, "status").contains("65,537"));
    }

    void aNewRunDuringAnExportIsNotMixedIn() {
        Driver user(startOn(specOf({4, 3, 2, 1}, "merge")));
        child<QPushButton>(user.beginExport(folder_.filePath("trace.csv")), "accept").click();
        QVERIFY(user.window.load(builtInRun(specOf({9, 8, 7}))));
        QTRY_COMPARE(user.keys(), "9 8 7");
        user.settle();
        QVERIFY(fileBytes(folder_.filePath("trace.csv")).trimmed().endsWith("1,2,3,4"));
    }

    void notesAreNeverLostUnasked() {
        Driver user(startOn(specOf({4, 3, 2, 1})));
        user.perform("Right Right N");
        QTest::keyClicks(QApplication::focusWidget(), "a <b>note</b>");
        user.perform("Esc Right");
        QCOMPARE(user.find<QPlainTextEdit>("note").toPlainText(), "");

        user.answer(QMessageBox::Cancel);
        user.perform("D");
        QVERIFY(!user.session.spec().descending);
        user.answer(QMessageBox::Cancel);
        QVERIFY(!user.window.close());
        user.settle();

        // A save that fails keeps the window open.
        const QString path = folder_.filePath("notes.sortscope");
        user.workspace.notebook.draft()->path = folder_.filePath("missing/notes.sortscope");
        user.answer(QMessageBox::Save);
        QVERIFY(!user.window.close());
        QVERIFY(user.message().contains("missing"));
        user.workspace.notebook.draft()->path.clear();
        user.settle();

        user.perform("Left");
        user.answer(QMessageBox::Save);
        user.pickFile(path);
        user.paste("7 5");
        QCOMPARE(user.keys(), "7 5");
        QVERIFY(!user.find("note").isVisible());

        user.perform("Alt+Left");
        QCOMPARE(user.find<QPlainTextEdit>("note").toPlainText(), "a <b>note</b>");
        user.perform("Alt+Left");
        user.drop({path});
        QCOMPARE(user.shown(), Cursor{2});
        QCOMPARE(user.find<QPlainTextEdit>("note").toPlainText(), "a <b>note</b>");
        QVERIFY(user.window.close());
    }

    void recordedTimesAreLabelledAndSurviveASave() {
        BuiltInRun run(specOf({4, 3, 2, 1}), openCpuBackend());
        RecordedTimes recorded = recordTimes(run);
        recorded.backend = {BackendKind::Cuda, "Test card"};
        recorded.passes.at(1).kernelMs = 0.0041;
        const QString path = folder_.filePath("recorded.sortscope");
        saveLesson({.runs = {{.spec = run.outline()->spec, .recorded = recorded}}, .scenes = {{.cursor = {1}}}},
                   openCpuBackend(), {path.toStdString()});

        Driver user;
        user.drop({path});
        QVERIFY(user.find<FactTable>("counters").rows().contains(QStringList{"Recorded on GPU", "4.1 µs", "4.1 µs"}));
        user.perform("N X Esc Ctrl+S");
        const Lesson saved = readLesson(RawInput::file(path.toStdString()));
        QCOMPARE(saved.run().notes.at(1), "x");
        QVERIFY(saved.run().recorded && saved.run().recorded->passes == recorded.passes);
    }

    void aBuiltInLessonIsOneClickFromTheFirstScreen() {
        Driver user;
        auto& list = user.find<QListWidget>("lessonList");
        list.scrollToBottom();
        const QRect last = list.visualItemRect(list.item(list.count() - 1));
        QVERIFY(list.isVisible() && list.viewport()->rect().contains(last.center()));
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, last.center());
        user.settle();
        QVERIFY(user.window.windowTitle().startsWith(list.item(list.count() - 1)->text()));
        QVERIFY(user.find("note").isVisible());
        user.perform("PgDown");
        QCOMPARE(user.workspace.notebook.lesson().shownScene, 1U);
    }

    void aCancelledRunLeavesTheLessonAsItWas() {
        Driver user;
        user.find<QListWidget>("lessonList").activated(user.find<QListWidget>("lessonList").model()->index(0, 0));
        user.settle();
        user.perform("Right");
        const Lesson lesson = user.workspace.notebook.lesson();
        const QString keys = user.keys();
        connect(&user.session, &Session::awaitedChanged, this, [&] {
            if (user.session.isChangingRun())
                user.session.cancel();
        });
        user.paste("3 1 2");
        QCOMPARE(user.keys(), keys);
        QCOMPARE(user.shown(), Cursor{1});
        QVERIFY(lesson.isLecture() && holdSameWork(user.workspace.notebook.lesson(), lesson));
        QCOMPARE(user.workspace.notebook.shownRun(), std::optional(0U));
    }

    void aDamagedLessonIsRefused() {
        Driver user(startOn(specOf({2, 1})));
        user.drop({fileWith("cut.sortscope", R"({"sortscope": 1, "algorithm": )")});
        QVERIFY(user.message().contains("cut.sortscope"));
        QCOMPARE(user.keys(), "2 1");
    }
};

SORTSCOPE_TEST(FilesTest)

} // namespace sortscope::test

#include "files_test.moc"
