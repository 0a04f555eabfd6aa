#include "tests/support/faulty_backend.h"
#include "tests/ui/views/scenes.h"
#include "tests/ui/window/driver.h"
#include "ui/export/slides.h"
#include "ui/panels/fact_table.h"
#include "ui/scene/painter.h"
#include "ui/session/lesson_scene.h"

#include <QApplication>
#include <QDirIterator>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QTemporaryDir>

namespace sortscope::test {

class GivingLecturesTest : public QObject {
    Q_OBJECT

    static Lesson sample(const char* name = "v2_scenes") {
        return readLesson(RawInput::file(dataPath(QString("lesson/%1.sortscope").arg(name)).toStdString()));
    }
    QString path() const { return folder_->filePath("a.sortscope"); }
    Lesson onDisk() const { return readLesson(RawInput::file(path().toStdString())); }

    WindowStart startWith(const Lesson& lesson, const std::shared_ptr<Backend>& recorder = openCpuBackend()) const {
        saveLesson(lesson, recorder, {path().toStdString(), Replacing::EvenAnInput});
        WindowStart start = startOn();
        start.lesson = onDisk();
        start.lessonPath = path();
        start.recoveryFolder = folder_->filePath("recovery");
        return start;
    }

    static u32 sceneOf(const Driver& user) { return user.workspace.notebook.lesson().shownScene; }
    static QString noteOf(const Driver& user) { return user.find<QPlainTextEdit>("note").toPlainText(); }
    static QStringList notesOf(const Lesson& lesson) {
        QStringList notes;
        for (const LessonScene& scene : lesson.scenes)
            notes << qs(lesson.noteOf(scene));
        return notes;
    }
    static void writeNote(Driver& user, const QString& text) {
        user.press("N");
        QTest::keyClicks(QApplication::focusWidget(), text);
        user.perform("Esc");
    }

    std::optional<QTemporaryDir> folder_;

private slots:
    void initTestCase() { QApplication::setAttribute(Qt::AA_DontUseNativeDialogs); }
    void init() { folder_.emplace(); }

    void aLectureIsMadeWithKeysAndComesBack() {
        {
            Driver user(startOn(specOf({5, 3, 8, 1, 9, 2, 7, 4})));
            user.perform("Right");
            user.perform(". V");
            user.perform("S");
            writeNote(user, "one");
            user.chooseAlgorithm("merge");
            user.perform("C");
            user.perform("End");
            user.perform("S");
            writeNote(user, "two");
            user.perform("C");
            user.paste("3 1 2 6 5 4 9 8");
            user.perform("Right Down + 4 Z");
            writeNote(user, "three");
            user.pickFile(path());
            user.trigger("saveLesson");
            QVERIFY2(!user.message().contains("differs"), qPrintable(user.message()));
            QVERIFY(!user.workspace.notebook.hasUnsavedNotes());
        }
        QCOMPARE(notesOf(onDisk()), QStringList({"one", "two", "three"}));
        Driver user;
        user.drop({path()});
        const Look& look = user.workspace.look;
        QVERIFY(user.shown() == Cursor{1} && user.session.selected() == 1 && look->mainView == ViewKind::Cells);
        QCOMPARE(noteOf(user), "one");
        user.perform("PgDown");
        QVERIFY(user.session.spec().algorithm == "merge" && user.session.rival() && look->showTotals);
        QCOMPARE(user.keys(), "1 2 3 4 5 7 8 9");
        user.perform("PgDown");
        QVERIFY(!user.session.rival() && look->secondIsAlone() && user.session.range().size() == 4);
        QVERIFY(user.player.cursor() == (Cursor{1, 0}) && user.session.spec().data->text(0) == "3");
        QCOMPARE(noteOf(user), "three");
    }

    void everySceneIsReachedFromEveryOther() {
        Driver user(startWith(sample()));
        const QStringList notes = notesOf(sample());
        for (u32 from = 0; from < notes.size(); ++from) {
            for (u32 to = 0; to < notes.size(); ++to) {
                user.workspace.notebook.turnTo(from);
                // Half of the time the clicker does not wait.
                if ((from + to) % 2 == 0)
                    user.settle();
                user.workspace.notebook.turnTo(to);
                user.settle();
                QVERIFY2(isSceneOnScreen(user.workspace), qPrintable(QString("%1 to %2").arg(from).arg(to)));
                QCOMPARE(noteOf(user), notes[to]);
                QCOMPARE(user.message(), "");
            }
        }
        QVERIFY(!user.workspace.notebook.hasUnsavedNotes());
    }

    void anyClickerGoesThroughTheScenes() {
        Driver user(startWith(sample()));
        user.perform("F5");
        user.press("Right");
        QVERIFY(sceneOf(user) == 1 && user.player.playhead().phase < 1);
        user.perform("Left .");
        QVERIFY(sceneOf(user) == 0 && user.find("blankScreen").isVisible());
        user.perform("PgDown");
        QVERIFY(sceneOf(user) == 0 && !user.find("blankScreen").isVisible());
        user.perform("PgDown Right Right");
        QVERIFY(sceneOf(user) == 1 && user.shown() == Cursor{4});
        QCOMPARE(noteOf(user), "");
        user.perform("Backspace");
        QCOMPARE(noteOf(user), "The note of pass 2.");
        user.perform("Return Right");
        QCOMPARE(sceneOf(user), 2U);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_MediaNext);
        QCOMPARE(sceneOf(user), 3U);
        user.perform("PgUp PgUp PgUp");
        user.perform("P PgDown");
        QVERIFY(sceneOf(user) == 1 && user.player.isHeld() && noteOf(user).isEmpty());
        user.perform("PgDown");
        QVERIFY(sceneOf(user) == 1 && !user.player.isHeld());
    }

    void everyEditIsUndoneAndRedone() {
        Driver user(startWith(sample()));
        std::vector<Lesson> states = {user.workspace.notebook.lesson()};
        const auto edit = [&](const QString& keys) {
            user.perform(keys);
            QVERIFY(!holdSameWork(states.back(), user.workspace.notebook.lesson()));
            states.push_back(user.workspace.notebook.lesson());
        };
        edit("Alt+Down");
        QCOMPARE(notesOf(states.back()).at(1), "Each thread merges two keys.");
        edit("End Shift+S");
        edit("N X Y Esc");
        QVERIFY(user.workspace.notebook.lesson().scenes[1].cursor == Cursor{4} && noteOf(user).endsWith("keys.xy"));
        while (user.workspace.notebook.isLecture())
            edit("Del");
        QCOMPARE(states.back().runs.size(), 1U);
        for (auto state = states.rbegin() + 1; state != states.rend(); ++state) {
            user.perform("Ctrl+Z");
            QVERIFY(holdSameWork(*state, user.workspace.notebook.lesson()) && isSceneOnScreen(user.workspace));
        }
        QVERIFY(!user.workspace.notebook.hasUnsavedNotes());
        user.perform("Ctrl+Shift+Z");
        QVERIFY(holdSameWork(states[1], user.workspace.notebook.lesson()));
    }

    void theListShowsAndMovesScenes() {
        Driver user(startWith(sample()));
        auto& list = user.find<QListWidget>("sceneList");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(2)).center());
        user.settle();
        QVERIFY(noteOf(user).startsWith("One tile."));
        QStringList notes = notesOf(sample());
        list.model()->moveRow({}, 0, {}, 4);
        notes.move(0, 3);
        QCOMPARE(notesOf(user.workspace.notebook.lesson()), notes);
        QVERIFY(list.currentRow() == 1 && list.item(3)->text().startsWith(notes[3]));
    }

    void savingSaysWhatItLeavesOut() {
        Driver user(startWith(sample()));
        user.perform("Right");
        user.trigger("saveLesson");
        QVERIFY(user.message().contains("differs from scene 1") && onDisk().scenes == sample().scenes);
        user.paste("3 1 2");
        user.answer(QMessageBox::Yes);
        user.trigger("saveLesson");
        QCOMPARE(onDisk().runs[onDisk().scenes[1].run].spec.data->size(), 3U);
        user.perform("Del");
        user.answer(QMessageBox::Cancel);
        QVERIFY(!user.window.close());
    }

    void scenesSurviveACrash() {
        WindowStart start = startWith(sample());
        Lesson before;
        {
            Driver user(start);
            user.perform("Del");
            user.paste("31 41 59");
            writeNote(user, "kept");
            before = user.workspace.notebook.lesson();
            const auto isKept = [&] {
                QDirIterator files(start.recoveryFolder, {"edits.json"}, QDir::Files, QDirIterator::Subdirectories);
                while (files.hasNext())
                    if (QFile file(files.next()); file.open(QIODevice::ReadOnly) && file.readAll().contains("kept"))
                        return true;
                return false;
            };
            QTRY_VERIFY(isKept());
        }
        Driver user(start);
        QTRY_VERIFY(user.workspace.notebook.hasUnsavedNotes());
        user.settle();
        QVERIFY(user.keys() == "31 41 59" && noteOf(user) == "kept" && user.message().contains("scenes are back"));
        user.trigger("saveLesson");
        QVERIFY(holdSameWork(before, onDisk()) && before.scenes.size() == 7);
    }

    void aProgramShowsItsSourceWithoutTheEditor() {
        Lesson lesson = sample("v2_lecture");
        lesson.scenes[0].views = {"source"};
        Driver user(startWith(lesson));
        user.perform("F5");
        QVERIFY(!user.find("code").isVisible());
        QVERIFY(textsOf(*user.find<Canvas>("second").scene()).join(' ').contains("__global__"));
        user.perform("F10");
        QVERIFY(user.find("code").isVisible());
        user.perform("PgDown");
        QVERIFY(!user.find("code").isVisible() && user.workspace.jobs.running().empty());
    }

    void recordedTimesStandSideBySide() {
        Lesson lesson = sample();
        lesson = saveLesson(lesson, std::make_shared<FaultyBackend>(), {path().toStdString(), Replacing::EvenAnInput});
        for (const u32 run : {2, 3}) {
            RecordedTimes times = lesson.runs[run].recorded.value_or(RecordedTimes());
            for (RecordedPass& pass : times.passes)
                pass.kernelMs = run == 2 ? 2 : 0;
            times.passes.back().kernelMs = 2;
            lesson.runs[run].recorded = times;
        }
        Driver user(startWith(lesson));
        QVERIFY(!user.workspace.notebook.lesson().runs[2].hasKeysAtHand());
        user.workspace.notebook.turnTo(5);
        user.settle();
        const auto& rows = user.find<FactTable>("totals").rows();
        // 8,192 keys take 13 merges.
        QVERIFY(rows.contains(QStringList{"Kernel time, recorded", "26.0 ms", "2.0 ms", "0.08×"}));
        QVERIFY(rows.contains(QStringList{"on test double"}));
        QTRY_VERIFY(!user.workspace.notebook.lesson().runs[3].awaitsCheck);
        QVERIFY(user.workspace.notebook.lesson().runs[3].hasGpuTimes());
    }

    void aLargeSceneArrivesWhole() {
        Lesson lesson = sample();
        lesson.runs[2].generated = std::make_shared<GeneratedKeys>(KeyRecipe{"random", 70'000}, "", std::nullopt);
        lesson.scenes[1] = {.run = 2, .views = {"dots", "source"}, .zoom = {0, 64}, .followed = 69'999};
        Driver user(startWith(lesson));
        user.perform("PgDown");
        QVERIFY(user.session.outline()->n == 70'000 && isSceneOnScreen(user.workspace));
    }

    void aSlideIsWhatThePresentationShows() {
        Lesson lesson = sample();
        lesson = saveLesson(lesson, std::make_shared<FaultyBackend>(), {path().toStdString(), Replacing::EvenAnInput});
        Driver user(startWith(lesson));
        user.perform("F5");
        for (u32 scene = 0; scene < lesson.scenes.size(); ++scene) {
            user.workspace.notebook.turnTo(lesson.shownScene = scene);
            user.settle();
            QTRY_VERIFY(user.session.isMeasured());
            const Scene slide = previewSlide({{.size = user.window.size()}, lesson}, backendUnderTest());
            const QImage screen = user.window.grab().toImage().convertToFormat(QImage::Format_RGB32);
            int pictures = 0;
            for (const Shape& shape : slide.shapes) {
                if (const auto* inset = std::get_if<Inset>(&shape)) {
                    ++pictures;
                    QVERIFY2(screen.copy(boundsOf(shape).toRect()) == renderScene(*inset->scene),
                             qPrintable(QString("scene %1, picture %2").arg(scene + 1).arg(pictures)));
                }
            }
            QVERIFY(pictures > 0);
        }
    }
};

SORTSCOPE_TEST(GivingLecturesTest)

} // namespace sortscope::test

#include "giving_lectures_test.moc"
