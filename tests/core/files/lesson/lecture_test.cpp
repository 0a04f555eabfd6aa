#include "core/files/lesson/lesson.h"
#include "core/keys/generate.h"
#include "core/keys/words.h"
#include "tests/support/faulty_backend.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QTemporaryDir>
#include <QTest>

namespace sortscope::test {

class LectureTest : public QObject {
    Q_OBJECT

    static Lesson sample(const QByteArray& from = {}, const QByteArray& to = {}) {
        QByteArray bytes = fileBytes(dataPath("lesson/v2_scenes.sortscope"));
        return readLesson(RawInput::memory((from.isEmpty() ? bytes : bytes.replace(from, to)).toStdString(), "a"));
    }
    Lesson onDisk() const { return readLesson(RawInput::file(path_)); }
    Lesson saved(const Lesson& lesson, const std::shared_ptr<Backend>& backend = openCpuBackend()) const {
        saveLesson(lesson, backend, {path_, Replacing::EvenAnInput});
        return onDisk();
    }

    QTemporaryDir folder_;
    std::string path_ = folder_.filePath("a.sortscope").toStdString();

private slots:
    void aLargeRunCostsNothingUntilItIsOpened() {
        const Lesson lesson = sample("8192", "2097152");
        const auto card = std::make_shared<FaultyBackend>();
        verifyLesson(lesson, card);
        QVERIFY(!lesson.runs[2].hasKeysAtHand() && card->peakBytes() < 1 << 20);
        const RunOpener first = lesson.runs[2].opener();
        QVERIFY(first.spec.data->keys == generate("random", 1 << 21).keys);
        QVERIFY(lesson.runs[3].opener().spec.data == first.spec.data);
    }

    void aGpuRecordsEveryRunAndTheFileStaysSmall() {
        QVERIFY(!saved(sample()).runs[2].recorded);
        const Lesson timed = saved(onDisk(), std::make_shared<FaultyBackend>());
        QVERIFY(timed.scenes == sample().scenes && std::filesystem::file_size(path_) < 8000);
        for (u32 index = 0; index < timed.runs.size(); ++index) {
            const RecordedTimes times = timed.runs[index].recorded.value_or(RecordedTimes());
            QVERIFY(times.backend.device == "test double" && times.passes.back().kernelMs > 0);
            verifyRun(timed, index, *timed.runs[index].opener().open(openCpuBackend(), 0, {}));
        }
        QVERIFY(saved(timed).runs[3].hasGpuTimes());
    }

    void onlyKeysThatTheirRecipeGivesAreLeftOut() {
        const Dataset keys = generate("permutation", 5000, KeyType::UInt16, 9);
        Dataset changed = keys;
        std::get<std::vector<u16>>(changed.keys)[17] = 0;
        for (const Dataset& data : {keys, changed, withKey(keys, 3, {std::vector<u16>{0}})}) {
            const Lesson back = saved({.runs = {{.spec = {std::make_shared<Dataset>(data), "merge"}}}});
            QCOMPARE(back.run().generated != nullptr, data.keys == keys.keys);
            QVERIFY(back.run().opener().spec.data->keys == data.keys);
        }
    }

    void aWrongRecipeIsRefused() {
        for (const char* recipe : {R"("generate": "rondom", "n": 8192)", R"("generate": "random", "n": 4000000000)",
                                   R"("generate": "random", "n": 8192, "keys": "1")", R"("generate": "random")",
                                   R"("generate": "random", "n": 8192, "seed": -1)",
                                   R"("generate": "random", "n": 8192, "checksum": "0000000000000000")"})
            QVERIFY_THROWS_EXCEPTION(InputError, sample(R"("generate": "random", "n": 8192)", recipe).runs[2].opener());
        QVERIFY_THROWS_EXCEPTION(
            InputError, verifyLesson(sample("\"pass\": 1, \"step\"", "\"pass\": 9, \"step\""), openCpuBackend()));
    }

    void oneSceneStaysALecture() {
        Lesson lesson = sample();
        lesson.shownScene = 4;
        lesson.scene().note.reset();
        const Lesson back = saved(lesson.onlyShownScene());
        QVERIFY(back.isLecture() && back.runs.size() == 1 && back.run().spec.algorithm == "merge-path");
    }

    void twoAuthorsKeepEachOthersWork() {
        const Lesson original = saved(sample());
        Lesson theirs = original;
        theirs.scenes.erase(theirs.scenes.begin() + 5, theirs.scenes.end());
        theirs.dropUnshown({2, 3});
        saved(theirs);
        Lesson ours = original;
        ours.runs[1].notes[1] = "Ours";
        saveLesson(ours, openCpuBackend(), {path_, Replacing::EvenAnInput, original});
        QVERIFY(onDisk().scenes == theirs.scenes && onDisk().runs.size() == 2 &&
                onDisk().runs[1].notes.at(1) == "Ours");

        ours.scenes[0].note = "Ours too";
        QVERIFY_THROWS_EXCEPTION(LessonChanged,
                                 saveLesson(ours, openCpuBackend(), {path_, Replacing::EvenAnInput, original}));
        QVERIFY(onDisk().scenes == theirs.scenes);
    }
};

SORTSCOPE_TEST(LectureTest)

} // namespace sortscope::test

#include "lecture_test.moc"
