#include "core/files/lesson/lesson.h"
#include "core/keys/bytes.h"
#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"
#include "tests/support/reference.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <bit>

namespace sortscope {
namespace {

Lesson openAndVerify(const RawInput& source) {
    Lesson lesson = readLesson(source);
    verifyLesson(lesson, test::backendUnderTest());
    return lesson;
}

Lesson recorded(const RunSpec& spec) {
    BuiltInRun run(spec, test::backendUnderTest(), 0);
    return {.title = "A <title>", .runs = {{.spec = spec, .recorded = recordTimes(run)}}};
}

/// The file stays mapped after its folder has gone.
RawInput savedFile(const Lesson& lesson) {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("a").toStdString();
    OutputFile file(path);
    writeLesson(lesson, file);
    file.commit();
    return RawInput::file(path);
}

QString complaintAbout(const QByteArray& bytes) {
    try {
        openAndVerify(RawInput::memory(bytes.toStdString(), "a.sortscope"));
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
        lesson.scene().cursor = {2, 0, 1};
        lesson.scene().view = "threads";
        lesson.run().notes = {{0, "Two\nlines \\ \"here\""}, {3, "Done"}};

        const Lesson opened = openAndVerify(savedFile(lesson));
        QVERIFY(bytesOf(opened.run().spec.data->keys) == bytesOf(data->keys));
        QVERIFY(opened.run().spec.data->labels == data->labels && opened.run().spec.data->name == data->name);
        QVERIFY(opened.run().spec.descending && opened.run().spec.network == lesson.run().spec.network);
        QVERIFY(opened.title == lesson.title && opened.scene().view == lesson.scene().view);
        QVERIFY(opened.scene().cursor == lesson.scene().cursor && opened.run().notes == lesson.run().notes);
        QVERIFY(opened.run().recorded && lesson.run().recorded &&
                opened.run().recorded->passes == lesson.run().recorded->passes);

        lesson.scene().cursor = {2, 0, std::nullopt, 3};
        QVERIFY(openAndVerify(savedFile(lesson)).scene().cursor == lesson.scene().cursor);
    }

    void everyTypeComesBackAsTextAndAsBytes() {
        for (const KeyType type : keyTypes()) {
            for (const u32 n : {0, 50, 200'001}) {
                const auto data = std::make_shared<Dataset>(Dataset{generate("random", n, type).keys});
                const RawInput file = savedFile({.runs = {{.spec = {data}}}});
                QVERIFY(isLesson(file));
                QVERIFY(readLesson(file).run().opener().spec.data->keys == data->keys);
            }
        }
    }

    void settingsAreSavedResolved() {
        for (const AlgorithmInfo& algorithm : algorithms()) {
            const auto data = std::make_shared<Dataset>(generate("small", algorithm.exampleN));
            const Lesson opened = openAndVerify(savedFile(recorded({data, algorithm.name})));
            QCOMPARE(opened.run().spec.settings.size(), algorithm.settings.size());
        }
    }

    void savingKeepsTheTimesThatAreHardestToGet() {
        const QTemporaryDir folder;
        const LessonTarget target{folder.filePath("a.sortscope").toStdString(), Replacing::EvenAnInput};
        BuiltInRun run({std::make_shared<Dataset>(generate("small", 8))}, test::backendUnderTest(), 0);
        const auto deviceAfterSaving = [&](const std::optional<BackendInfo>& before) {
            Lesson lesson{.runs = {{run.outline()->spec}}};
            if (before)
                lesson.run().recorded = {*before, recordTimes(run).passes};
            saveLesson(lesson, test::backendUnderTest(), target);
            return readLesson(RawInput::file(target.path)).run().recorded.value_or(RecordedTimes()).backend.device;
        };
        const BackendInfo& own = *run.outline()->backend;
        QCOMPARE(deviceAfterSaving(std::nullopt), own.device);
        QCOMPARE(deviceAfterSaving({{BackendKind::Cuda, "Another card"}}), "Another card");
        QCOMPARE(deviceAfterSaving({{BackendKind::Cpu, "Another CPU"}}),
                 own.kind == BackendKind::Cuda ? own.device : "Another CPU");
    }

    /// These files are never regenerated: a change that breaks one breaks the lessons that users have saved.
    void savedSamplesStillOpen() {
        const QFileInfoList samples = QDir(test::dataPath("lesson")).entryInfoList({"v1_*.sortscope"});
        QSet<QString> algorithms;
        for (const QFileInfo& sample : samples) {
            const QByteArray bytes = test::fileBytes(sample.filePath());
            QCOMPARE(sample.fileName() + complaintAbout(bytes), sample.fileName() + "none");
            // Qt's JSON reader shares no code with the product's.
            const QJsonDocument saved = QJsonDocument::fromJson(bytes);
            const Lesson opened = readLesson(RawInput::file(sample.filePath().toStdString()));
            QCOMPARE(opened.run().spec.algorithm, saved["algorithm"].toString().toStdString());
            QCOMPARE(qsizetype(opened.run().spec.settings.size()), saved["settings"].toObject().size());
            for (const auto& [name, value] : opened.run().spec.settings)
                QCOMPARE(qint64{value}, saved["settings"][name.c_str()].toInteger());
            const QStringList keys = saved["input"]["keys"].toString().split(' ', Qt::SkipEmptyParts);
            for (u32 origin = 0; origin < keys.size(); ++origin)
                QCOMPARE(opened.run().spec.data->text(origin), keys[origin].toStdString());
            algorithms.insert(saved["algorithm"].toString());
        }
        // Those of the first release. A new algorithm needs no sample.
        QVERIFY(algorithms.size() >= 12);
        const Lesson lesson = readLesson(RawInput::file(test::dataPath("lesson/v1_network.sortscope").toStdString()));
        QCOMPARE(lesson.run().notes.at(2), "Cairo and Lima\nchange places.");
        QCOMPARE(lesson.run().spec.data->labels.at(4), "Zürich");
        QVERIFY(lesson.run().spec.network && lesson.scene().cursor == (Cursor{2, 0, std::nullopt}) &&
                lesson.scene().view == "network");
    }

    void longTextsComeBackAndKeepThePlaceOfAnError() {
        const std::string plain(5000, 'a');
        Lesson lesson = recorded({test::keysOf<int>({3, 1, 2, 0}), "bitonic"});
        lesson.title = plain + "é";
        lesson.runs[0].notes = {{0, "\\"},
                                {1, plain + "\\\"\n" + plain},
                                {2, std::string("\0"
                                                "12",
                                                3)},
                                {3, plain}};
        const RawInput file = savedFile(lesson);
        const Lesson opened = readLesson(file);
        QVERIFY(opened.title == lesson.title && opened.runs[0].notes == lesson.runs[0].notes);

        const QByteArray bytes = QByteArray::fromStdString(std::string(file.bytes()));
        const qsizetype place = bytes.lastIndexOf("\"checksum\"");
        const QString complaint = complaintAbout(QByteArray(bytes).insert(place, '!'));
        QVERIFY2(complaint.contains(QString("line %1").arg(bytes.first(place).count('\n') + 1)), qPrintable(complaint));
        QVERIFY(complaintAbout(bytes.first(3000)).contains("ends too early"));
    }

    void damagedAndNewerFilesAreRefused() {
        const QByteArray whole = test::fileBytes(test::dataPath("lesson/v1_network.sortscope"));
        const std::array<const char*, 3> changes[] = {{"\"sortscope\": 1", "\"sortscope\": 3", "newer sortscope"},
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
