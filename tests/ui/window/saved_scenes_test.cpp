#include "tests/ui/window/driver.h"
#include "ui/course/check_dialog.h"

#include <QDirIterator>
#include <QPushButton>
#include <QTemporaryDir>

namespace sortscope::test {

class SavedScenesTest : public QObject {
    Q_OBJECT

    Lesson onDisk() const { return readLesson(RawInput::file(path_.toStdString())); }
    static Lesson lecture() {
        return readLesson(RawInput::file(dataPath("lesson/v2_lecture.sortscope").toStdString()));
    }

    WindowStart startWith(const Lesson& lesson) const {
        OutputFile file(path_.toStdString(), Replacing::EvenAnInput);
        writeLesson(lesson, file);
        file.commit();
        WindowStart start = startOn();
        start.lesson = onDisk();
        start.lessonPath = path_;
        return start;
    }

    QTemporaryDir folder_;
    QString path_ = folder_.filePath("a.sortscope");

private slots:
    void allThatIsOnScreenComesBack_data() {
        QTest::addColumn<bool>("isProgram");
        QTest::newRow("a built-in sort") << false;
        QTest::newRow("a program") << true;
    }

    void allThatIsOnScreenComesBack() {
        QFETCH(bool, isProgram);
        {
            Driver user(startWith({.runs = {lecture().runs[isProgram ? 0 : 1]}}));
            user.session.compareWith(Contender{"merge"});
            user.session.setRange({1, 4});
            user.session.select(2);
            user.settle();
            user.workspace.look.showView(ViewKind::Threads);
            user.workspace.look.showView(ViewKind::Dots);
            user.perform("Right");
            user.workspace.notebook.setNote(1, "Mine");
            user.trigger("saveLesson");
        }
        Driver user(startWith(onDisk()));
        user.settle();
        QCOMPARE(user.session.run().program != nullptr, isProgram);
        QVERIFY(user.workspace.look->mainView == ViewKind::Dots &&
                user.workspace.look->secondView == ViewKind::Threads);
        QVERIFY(user.session.range() == (Range{1, 4}) && user.session.selected() == 2 && user.shown() == Cursor{1});
        QVERIFY(!user.workspace.look->showTotals);
        QCOMPARE(user.session.outline(Pane::Rival)->spec.algorithm, "merge");
        QCOMPARE(user.workspace.notebook.note(1), "Mine");
    }

    void savingALectureKeepsItsScenesAndRuns() {
        Driver user(startWith(lecture()));
        user.perform("Right");
        user.workspace.notebook.setNote(1, "Mine");
        // Without the file, all must come from the window.
        QFile::remove(path_);
        user.trigger("saveLesson");
        const Lesson saved = onDisk();
        QVERIFY(saved.scenes == lecture().scenes && saved.runs.size() == lecture().runs.size());
        QVERIFY(saved.run().notes.at(1) == "Mine" && saved.runs[1].notes == lecture().runs[1].notes);
    }

    void notesOnARecordingSurviveACrash() {
        WindowStart start = startWith(lecture());
        start.recoveryFolder = folder_.filePath("recovery");
        {
            Driver user(start);
            user.workspace.notebook.setNote(1, "Unsaved");
            const auto isKept = [&] {
                return QDirIterator(start.recoveryFolder, {"edits.json"}, QDir::Files, QDirIterator::Subdirectories)
                    .hasNext();
            };
            QTRY_VERIFY(isKept());
        }
        start.lesson.reset();
        Driver user(start);
        QTRY_COMPARE(user.workspace.notebook.note(1), "Unsaved");
        user.settle();
        user.trigger("saveLesson");
        QVERIFY(onDisk().run().recording && onDisk().scenes == lecture().scenes && onDisk().run().notes.size() == 2);
    }

    void theCheckDialogChecksTheProgramOnScreen() {
        Driver user(startWith(lecture()));
        user.trigger("checkKernel");
        auto& dialog = user.find<CheckDialog>();
        child<QPushButton>(dialog, "check").click();
        user.settle();
        QCOMPARE(labelText(dialog, "headline"), "The program has errors.");
        child<QPushButton>(dialog, "show").click();
        user.settle();
        QVERIFY(user.shown().pass == 2 && user.session.run().program && user.session.outline(Pane::Rival));
    }
};

SORTSCOPE_TEST(SavedScenesTest)

} // namespace sortscope::test

#include "saved_scenes_test.moc"
