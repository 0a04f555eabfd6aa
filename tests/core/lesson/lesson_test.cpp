#include "core/keys/bytes.h"
#include "core/keys/generate.h"
#include "core/lesson/lesson.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

#include <bit>

namespace sortscope {
namespace {

Lesson openAndVerify(const Source& source) {
    Lesson lesson = readLesson(source);
    Run run(lesson.spec, test::backendUnderTest(), 0);
    verifyLesson(lesson, run);
    return lesson;
}

Lesson recorded(const RunSpec& spec) {
    Run run(spec, test::backendUnderTest(), 0);
    return {.title = "A <title>", .spec = spec, .recorded = recordRun(run)};
}

void putLesson(const Lesson& lesson, const std::string& path) {
    OutputFile file(path, Replacing::EvenAnInput);
    writeLesson(lesson, file);
    file.commit();
}

Lesson savedAndOpened(const Lesson& lesson) {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("a.sortscope").toStdString();
    putLesson(lesson, path);
    return openAndVerify(Source::file(path));
}

QString complaintAbout(const QByteArray& bytes) {
    try {
        openAndVerify(Source::memory(bytes.toStdString(), "a.sortscope"));
        return "none";
    } catch (const InputError& error) {
        return error.what();
    }
}

} // namespace

class LessonTest : public QObject {
    Q_OBJECT

private slots:
    void everythingComesBack() {
        const std::vector<double> keys = {-0.0, std::bit_cast<double>(0xFFF8'0000'0000'1234), 0.1};
        const std::vector<WirePair> pairs = {{0, 2}, {0, 1}, {2, 1}};
        const auto data = std::make_shared<Dataset>(Dataset{keys, {"<b>&\"", "é\n", ""}, "three"});
        Lesson lesson = recorded({data, "network", {}, true, scheduleNetwork(3, pairs)});
        lesson.cursor = {2, 0, 1};
        lesson.view = "threads";
        lesson.notes = {{0, "Two\nlines \\ \"here\""}, {3, "Done"}};

        const Lesson opened = savedAndOpened(lesson);
        QVERIFY(bytesOf(opened.spec.data->keys) == bytesOf(data->keys));
        QVERIFY(opened.spec.data->labels == data->labels && opened.spec.data->name == data->name);
        QVERIFY(opened.spec.descending && opened.spec.network == lesson.spec.network);
        QVERIFY(opened.title == lesson.title && opened.view == lesson.view);
        QVERIFY(opened.cursor == lesson.cursor && opened.notes == lesson.notes);
        QVERIFY(opened.recorded && lesson.recorded && opened.recorded->passes == lesson.recorded->passes);
    }

    void everyTypeComesBackAsTextAndAsBytes() {
        for (const KeyType type : keyTypes()) {
            for (const u32 n : {0, 50, 200'001}) {
                const auto data = std::make_shared<Dataset>(generate("random", n, type));
                const QTemporaryDir folder;
                const std::string path = folder.filePath("a").toStdString();
                putLesson({.spec = {data}}, path);
                QVERIFY(isLesson(Source::file(path)));
                QVERIFY(readLesson(Source::file(path)).spec.data->keys == data->keys);
            }
        }
    }

    void settingsAreSavedResolved() {
        for (const AlgorithmInfo& algorithm : algorithms()) {
            const auto data = std::make_shared<Dataset>(generate("small", algorithm.exampleN));
            const Lesson opened = savedAndOpened(recorded({data, algorithm.name}));
            QCOMPARE(opened.spec.settings.size(), algorithm.settings.size());
        }
    }

    void savingKeepsTheTimesThatAreHardestToGet() {
        const QTemporaryDir folder;
        const LessonTarget target{folder.filePath("a.sortscope").toStdString(), Replacing::EvenAnInput};
        Run run({std::make_shared<Dataset>(generate("small", 8))}, test::backendUnderTest(), 0);
        const auto deviceAfterSaving = [&](const std::optional<BackendInfo>& before) {
            Lesson lesson{.spec = run.outline()->spec};
            if (before)
                lesson.recorded = {*before, recordRun(run).passes};
            saveLesson(lesson, run, target);
            return readLesson(Source::file(target.path)).recorded.value_or(RecordedRun()).backend.device;
        };
        const BackendInfo& own = run.outline()->backend;
        QCOMPARE(deviceAfterSaving(std::nullopt), own.device);
        QCOMPARE(deviceAfterSaving({{BackendKind::Cuda, "Another card"}}), "Another card");
        QCOMPARE(deviceAfterSaving({{BackendKind::Cpu, "Another CPU"}}),
                 own.kind == BackendKind::Cuda ? own.device : "Another CPU");
    }

    /// These files are never regenerated: a change that breaks one breaks the lessons that users have saved.
    void savedSamplesStillOpen() {
        const QFileInfoList samples = QDir(test::dataPath("lesson")).entryInfoList({"*.sortscope"});
        QVERIFY(samples.size() >= std::ssize(algorithms()));
        for (const QFileInfo& sample : samples)
            QCOMPARE(sample.fileName() + complaintAbout(test::fileBytes(sample.filePath())),
                     sample.fileName() + "none");
        const Lesson lesson = readLesson(Source::file(test::dataPath("lesson/v1_network.sortscope").toStdString()));
        QCOMPARE(lesson.notes.at(2), "Cairo and Lima\nchange places.");
        QCOMPARE(lesson.spec.data->labels.at(4), "Zürich");
        QVERIFY(lesson.spec.network && lesson.cursor == (Cursor{2, 0, std::nullopt}) && lesson.view == "network");
    }

    void damagedAndNewerFilesAreRefused() {
        const QByteArray whole = test::fileBytes(test::dataPath("lesson/v1_network.sortscope"));
        const std::array<const char*, 3> changes[] = {{"\"sortscope\": 1", "\"sortscope\": 2", "newer sortscope"},
                                                      {"\"sortscope\"", "\"format\"", "not a sortscope lesson"},
                                                      {"763.5", "763.6", "keys do not match their checksum"},
                                                      {"763.5", "7x3.5", "\"7x3.5\""},
                                                      {"false", "true", "does not match its recorded checksum"},
                                                      {"false", "0", "\"descending\" must be true or false"},
                                                      {"\"notes\"", "\"nodes\"", "unknown field \"nodes\""},
                                                      {"\"2\":", "\"99\":", "pass 99"},
                                                      {"\"2\":", "\"2\": \"first\", \"2\":", "two notes"},
                                                      {"\"view\"", "\"notes\": {}, \"view\"", "called \"notes\""},
                                                      {"\"Oslo\", ", "", "as long as the keys"},
                                                      {"\"title\":", "title:", "line 2"}};
        for (const auto& [from, to, cause] : changes) {
            const QString complaint = complaintAbout(QByteArray(whole).replace(from, to));
            QVERIFY2(complaint.contains(cause), qPrintable(complaint));
        }
        for (qsizetype size = 0; size < whole.trimmed().size(); size += 7)
            QVERIFY(complaintAbout(whole.left(size)).contains("damaged"));
    }
};

SORTSCOPE_TEST(LessonTest)

} // namespace sortscope

#include "lesson_test.moc"
