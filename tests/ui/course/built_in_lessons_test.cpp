#include "core/recorded/play/program_run.h"
#include "core/recorded/program/run_program.h"
#include "tests/ui/course/scene_facts.h"
#include "tests/ui/views/scenes.h"
#include "tests/ui/window/driver.h"
#include "ui/export/slides.h"

#include <QDir>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QRegularExpression>

namespace sortscope::test {
namespace {

constexpr u32 fewestKeysForATime = 1 << 20;

/// A number in a note, in digits or in words. The digits in a name, such as arg10, are none.
struct Mention {
    QString text;
    double value = 0;
    /// It follows "more than".
    bool isLowerBound = false;
};

std::vector<Mention> numbersIn(const QString& note) {
    static const QStringList words =
        QString("zero one two three four five six seven eight nine ten eleven twelve").split(' ');
    static const QRegularExpression number(
        R"((more than )?(?:\b(\d+(?:,\d{3})*(?:\.\d+)?)([a-c]\b)?|\b()" + words.join('|') +
            R"(|twice|half|double|triple|second|third|quarter|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|\w+illion)s?\b))",
        QRegularExpression::CaseInsensitiveOption);
    std::vector<Mention> found;
    for (const auto& match : number.globalMatch(note)) {
        // Any other word is -1, which accounts for nothing.
        const QString word = match.captured(4).toLower();
        const double value = word.isEmpty()    ? match.captured(2).remove(',').toDouble()
                             : word == "twice" ? 2
                                               : static_cast<double>(words.indexOf(word));
        found.push_back({match.captured(), value, !match.captured(1).isEmpty()});
        if (!match.captured(3).isEmpty())
            found.push_back({match.captured(), static_cast<double>(match.captured(3)[0].toLatin1() - 'a')});
    }
    return found;
}

/// Empty if the note has just these numbers.
QString wrongNumber(const QString& note, const Numbers& computed) {
    const std::vector<Mention> said = numbersIn(note);
    for (std::size_t index = 0; index < said.size(); ++index) {
        if (index == computed.values.size())
            return "nothing accounts for " + said[index].text;
        if (const double value = computed.values[index];
            said[index].value < 0 ||
            (said[index].isLowerBound ? value <= said[index].value : value != said[index].value))
            return QString("number %1 is \"%2\", but the run gives %3").arg(index + 1).arg(said[index].text).arg(value);
    }
    return said.size() < computed.values.size() ? "a number is missing" : "";
}

/// As `sortscope run NAME` gives it in docs/examples.
std::shared_ptr<const Capture> captureOfExample(const std::string& name, Interleaving order) {
    const RawInput source = RawInput::file(dataPath("../../docs/examples/" + qs(name)).toStdString());
    return runProgram({.paths = {name}, .texts = {{name, std::string(source.bytes())}}, .order = order});
}

bool startsWithLastThread(const Capture& capture) {
    const CapturedLaunch& launch = capture.launches.back();
    return capture.accesses.at(launch.accesses.begin).thread == launch.threads() - 1;
}

} // namespace

class BuiltInLessonsTest : public QObject {
    Q_OBJECT

    static QFileInfoList files() { return QDir(":/resources/lessons").entryInfoList(QDir::Files); }
    static Lesson lessonCalled(const QString& name) {
        return readLesson(RawInput::builtIn(":/resources/lessons/" + name.toStdString() + ".sortscope"));
    }
    static void addLessons() {
        QTest::addColumn<QString>("name");
        for (const QFileInfo& file : files())
            QTest::newRow(qPrintable(file.baseName())) << file.baseName();
    }
    static bool isLarge(const Lesson& lesson, const LessonScene& scene) {
        return lesson.runs[scene.run].keyCount() >= fewestKeysForATime;
    }

private slots:
    void theListIsInTheOrderOfTheirNumbers() {
        Driver user;
        const auto& list = user.find<QListWidget>("lessonList");
        QCOMPARE(list.count(), files().size());
        for (const QFileInfo& file : files())
            QCOMPARE(list.item(file.baseName().section('-', 0, 0).toInt() - 1)->text(),
                     qs(lessonCalled(file.baseName()).title));
    }

    void aWrongOrUnaccountedNumberIsFound() {
        const QString note = "Two threads take 1,024 keys, 7b and 12.5%, in more than 3 ticks.";
        QCOMPARE(wrongNumber(note, {2, 1024, 7, 1, 12.5, 3.1}), "");
        for (const Numbers& wrong : std::vector<Numbers>{{3, 1024, 7, 1, 12.5, 3.1},
                                                         {2, 1024, 7, 0, 12.5, 3.1},
                                                         {2, 1024, 7, 1, 12.5, 3},
                                                         {2, 1024, 7, 1, 12.5},
                                                         {2, 1024, 7, 1, 12.5, 3.1, 0}})
            QVERIFY(!wrongNumber(note, wrong).isEmpty());
        for (const char* other : {"Half of them.", "A million keys.", "The sevens.", "Sixteen keys.", "2t"})
            QVERIFY2(!wrongNumber(other, {}).isEmpty(), other);
    }

    void everyNumberInANoteComesFromItsRun_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<u32>("scene");
        for (const QFileInfo& file : files()) {
            const std::size_t scenes = lessonCalled(file.baseName()).scenes.size();
            for (u32 scene = 0; scene < scenes; ++scene)
                QTest::addRow("%s, scene %u", qPrintable(file.baseName()), scene + 1) << file.baseName() << scene;
        }
    }

    void everyNumberInANoteComesFromItsRun() {
        QFETCH(QString, name);
        QFETCH(u32, scene);
        const Lesson lesson = lessonCalled(name);
        QVERIFY(!isLarge(lesson, lesson.scenes[scene]) || lesson.runs[lesson.scenes[scene].run].recorded);
        NoteNumbers lessons = numbersOfSortLessons();
        lessons.merge(numbersOfProgramLessons());
        try {
            const Numbers computed = lessons.at(name.toStdString())(scene + 1, SceneFacts(lesson, scene));
            QCOMPARE(wrongNumber(qs(lesson.noteOf(lesson.scenes[scene])), computed), "");
        } catch (const std::exception& error) {
            QFAIL(error.what());
        }
    }

    void isAShortLectureThatSpeaksOfSpeedOnlyAtLargeSizes_data() { addLessons(); }
    void isAShortLectureThatSpeaksOfSpeedOnlyAtLargeSizes() {
        QFETCH(QString, name);
        const Lesson lesson = lessonCalled(name);
        QVERIFY(lesson.scenes.size() >= 4 && lesson.scenes.size() <= 8);
        for (const LessonScene& scene : lesson.scenes) {
            const QString note = qs(lesson.noteOf(scene));
            const qsizetype sentences = note.count(QRegularExpression("[.?]( |$)"));
            QVERIFY2(sentences >= 1 && sentences <= 3, qPrintable(note));
            const bool speaksOfSpeed = note.contains(QRegularExpression("takes .* as long|fast|slow|\\d [µm]s"));
            QVERIFY2(speaksOfSpeed == isLarge(lesson, scene), qPrintable(note));
            QCOMPARE(scene.metric == "kernel-time", speaksOfSpeed);
        }
        for (const LessonRun& run : lesson.runs) {
            QVERIFY(run.notes.empty());
            QVERIFY(!run.recorded || (run.hasGpuTimes() && run.keyCount() >= fewestKeysForATime));
        }
    }

    /// `./dev lessons` has the new recordings written to the folder in SORTSCOPE_LESSONS.
    void recordingsAreWhatTheExamplesGive_data() { addLessons(); }
    void recordingsAreWhatTheExamplesGive() {
        QFETCH(QString, name);
        Lesson lesson = lessonCalled(name);
        QStringList stale;
        for (LessonRun& run : lesson.runs) {
            if (!run.recording)
                continue;
            const std::shared_ptr<const ProgramRecording> saved = run.recording->program;
            QVERIFY(!qs(saved->capture->command).contains(QRegularExpression("(^| )/")));
            if (!saved->capture->device.empty())
                continue;
            const std::string& file = saved->report.files.at(0).name;
            QVERIFY(!qs(file).contains('/'));
            const auto capture = captureOfExample(file, startsWithLastThread(*saved->capture) ? Interleaving::Reverse
                                                                                              : Interleaving::Forward);
            const auto today = std::make_shared<const ProgramRecording>(capture, saved->choice);
            QCOMPARE(today->report.hasErrors(), file == "race.cu");
            if (*capture != *saved->capture)
                stale << qs(file);
            run = LessonRun::of(programRun(today));
        }
        if (const QString folder = qEnvironmentVariable("SORTSCOPE_LESSONS"); !folder.isEmpty() && !stale.empty()) {
            OutputFile file(QDir(folder).filePath(name + ".sortscope").toStdString());
            writeLesson(lesson, file);
            return file.commit();
        }
        QVERIFY2(stale.empty(), qPrintable("./dev lessons records these again: " + stale.join(' ')));
    }

    void slidesHaveRoomForAll_data() { addLessons(); }
    void slidesHaveRoomForAll() {
        QFETCH(QString, name);
        SlideRequest request{{}, lessonCalled(name)};
        request.path = "slide.png";
        Lesson& lesson = request.lesson;
        for (lesson.shownScene = 0; lesson.shownScene < lesson.scenes.size(); ++lesson.shownScene) {
            if (isLarge(lesson, lesson.scene()))
                continue;
            for (const QSize size : {QSize(1280, 720), QSize(1920, 1080)}) {
                request.size = size;
                const QString texts = textsOf(previewSlide(request, backendUnderTest())).join(' ');
                QVERIFY2(QString(texts).remove(' ').contains(qs(lesson.noteOf(lesson.scene())).remove(' ')),
                         qPrintable(texts));
                QVERIFY2(!texts.contains("no room"), qPrintable(texts));
            }
        }
    }

    void aClickerGoesThroughIt_data() { addLessons(); }
    void aClickerGoesThroughIt() {
        QFETCH(QString, name);
        const Lesson lesson = lessonCalled(name);
        Driver user;
        user.player.setReducedMotion(true);
        user.trigger(name);
        user.perform("F5");
        for (const LessonScene& scene : lesson.scenes) {
            QCOMPARE(user.find<QPlainTextEdit>("note").toPlainText(), qs(lesson.noteOf(scene)));
            QVERIFY(user.player.playhead().cursor == scene.cursor);
            QCOMPARE(user.message(), "");
            // The window would count every pass of a large run in idle time.
            if (&scene == &lesson.scenes.back() || isLarge(lesson, *std::next(&scene)))
                break;
            user.perform("PgDown");
        }
    }
};

SORTSCOPE_TEST(BuiltInLessonsTest)

} // namespace sortscope::test

#include "built_in_lessons_test.moc"
