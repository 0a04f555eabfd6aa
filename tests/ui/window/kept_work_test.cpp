#include "tests/ui/window/driver.h"
#include "ui/session/run_history.h"

#include <QDirIterator>
#include <QMessageBox>
#include <QTemporaryDir>

namespace sortscope::test {

/// A window that is destroyed without being closed stands for one that was killed.
class KeptWorkTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;

    QString lessonPath() const { return folder_->filePath("a.sortscope"); }
    Lesson lessonOnDisk() const { return readLesson(RawInput::file(lessonPath().toStdString())); }

    void putLesson(std::vector<std::int32_t> keys, Notes notes) const {
        OutputFile file(lessonPath().toStdString(), Replacing::EvenAnInput);
        writeLesson({.runs = {{.spec = specOf(std::move(keys)), .notes = std::move(notes)}}}, file);
        file.commit();
    }

    WindowStart plainStart(RunSpec spec = {}) const {
        WindowStart start = startOn(std::move(spec));
        start.recoveryFolder = folder_->filePath("recovery");
        return start;
    }

    WindowStart startOnLesson() const {
        WindowStart start = plainStart();
        start.lesson = lessonOnDisk();
        start.lessonPath = lessonPath();
        return start;
    }

    bool isKept(const QByteArray& text) const {
        QDirIterator files(folder_->filePath("recovery"), {"*.json", "*.sortscope"}, QDir::Files,
                           QDirIterator::Subdirectories);
        while (files.hasNext()) {
            if (QFile file(files.next()); file.open(QIODevice::ReadOnly) && file.readAll().contains(text))
                return true;
        }
        return false;
    }

private slots:
    void init() { folder_.emplace(); }

    void twoWindowsKeepEachOthersNotes() {
        putLesson({4, 3, 2, 1}, {{0, "both had this"}, {3, "to be deleted"}});
        Driver first(startOnLesson());
        Driver second(startOnLesson());
        first.workspace.notebook.setNote(1, "from the first");
        first.workspace.notebook.setNote(0, "one way");
        first.workspace.notebook.setNote(3, "");
        second.workspace.notebook.setNote(2, "from the second");
        second.workspace.notebook.setNote(0, "another way");
        first.trigger("saveLesson");
        second.trigger("saveLesson");
        const Notes all = {{0, "one way\nanother way"}, {1, "from the first"}, {2, "from the second"}};
        QVERIFY(lessonOnDisk().run().notes == all);
        QVERIFY(second.workspace.notebook.notes() == all && !second.workspace.notebook.hasUnsavedNotes());
        QVERIFY(second.message().contains("changed on disk"));
        first.trigger("saveLesson");
        QVERIFY(lessonOnDisk().run().notes == all);
    }

    void aFileThatHoldsAnotherRunIsNotReplacedUnasked() {
        putLesson({4, 3, 2, 1}, {});
        Driver user(startOnLesson());
        user.workspace.notebook.setNote(1, "mine");
        putLesson({7, 8, 9}, {{1, "theirs"}});
        user.answer(QMessageBox::Cancel);
        user.trigger("saveLesson");
        QCOMPARE(lessonOnDisk().run().notes.at(1), "theirs");
        QVERIFY(user.workspace.notebook.hasUnsavedNotes());
        user.answer(QMessageBox::Discard);
        user.trigger("saveLesson");
        QCOMPARE(lessonOnDisk().run().notes.at(1), "mine");
    }

    void goingBackReachesEveryRun() {
        Driver user(startOn(specOf({2, 1})));
        for (const char* keys : {"5 4 3", "9 8 7 6"})
            user.paste(keys);
        user.perform("Alt+Left Alt+Left");
        QCOMPARE(user.keys(), "2 1");
        user.perform("Alt+Right");
        QCOMPARE(user.keys(), "5 4 3");

        // A new run forgets none of those that lay ahead.
        user.paste("1 1");
        QStringList seen;
        for (int back = 0; back < 3; ++back) {
            user.perform("Alt+Left");
            seen << user.keys();
        }
        QCOMPARE(seen, QStringList({"5 4 3", "9 8 7 6", "2 1"}));
    }

    void shufflingNeverPushesOutTypedKeys() {
        RunHistory history;
        history.leave({.run = builtInRun(specOf({3, 1, 2})), .hasOwnKeys = true});
        for (int shuffle = 0; shuffle < 500; ++shuffle)
            history.leave({.run = builtInRun(generatedSpec(8))});
        QVERIFY(history.behind().front().hasOwnKeys && history.behind().size() < 200);
    }

    void typedKeysAndNotesSurviveAKill() {
        {
            Driver user(plainStart());
            user.paste("31 41 59");
            user.paste("26 53 58 97");
            user.workspace.notebook.setNote(2, "half a thought");
            QTRY_VERIFY(isKept("half a thought"));
        }
        Driver user(plainStart());
        QTRY_COMPARE(user.workspace.notebook.note(2), "half a thought");
        user.settle();
        QCOMPARE(user.shown(), Cursor{2});
        QVERIFY(user.workspace.notebook.hasUnsavedNotes() && user.message().contains("notes are back"));
        user.perform("Home");
        QCOMPARE(user.keys(), "26 53 58 97");
        user.answer(QMessageBox::Discard);
        user.perform("Alt+Left");
        QCOMPARE(user.keys(), "31 41 59");

        QVERIFY(user.window.close());
        QVERIFY(QDir(folder_->filePath("recovery")).isEmpty());
    }

    void recoveredNotesWaitUntilTheyHaveBeenSeen() {
        putLesson({4, 3, 2, 1}, {{0, "saved"}, {1, "deleted"}});
        {
            Driver user(startOnLesson());
            user.workspace.notebook.setNote(1, "");
            user.workspace.notebook.setNote(2, "unsaved");
            QTRY_VERIFY(isKept("unsaved"));
        }
        {
            Driver other(plainStart(specOf({2, 1})));
            QTRY_VERIFY(other.message().contains("Alt+Left"));
            QCOMPARE(other.keys(), "2 1");
            QVERIFY(other.window.close());
        }
        Driver user(startOnLesson());
        QTRY_VERIFY(user.workspace.notebook.hasUnsavedNotes());
        user.settle();
        user.trigger("saveLesson");
        QVERIFY(lessonOnDisk().run().notes == (Notes{{0, "saved"}, {2, "unsaved"}}));
        QTRY_VERIFY(!isKept("unsaved"));
    }

    void anOpenWindowKeepsItsOwnWork() {
        Driver first(plainStart());
        first.workspace.notebook.setNote(1, "still being written");
        QTRY_VERIFY(isKept("still being written"));
        Driver second(plainStart());
        // Its search for lost work comes before anything that it writes.
        second.paste("77 66");
        QTRY_VERIFY(isKept("77 66"));
        QVERIFY(second.window.close());
        QVERIFY(!second.message().contains("did not close") && isKept("still being written"));
    }
};

SORTSCOPE_TEST(KeptWorkTest)

} // namespace sortscope::test

#include "kept_work_test.moc"
