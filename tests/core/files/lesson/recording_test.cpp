#include "core/files/lesson/lesson.h"
#include "core/files/lesson/recording.h"
#include "core/files/lesson/shown_sort.h"
#include "core/files/output/trace.h"
#include "core/recorded/program/run_program.h"
#include "tests/support/harness.h"
#include "tests/support/play_recording.h"
#include "tests/support/program.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <random>

namespace sortscope::test {

class RecordingTest : public QObject {
    Q_OBJECT

    static Capture captureOf(const QString& name) {
        return *runProgram({.paths = {dataPath("programs/" + name + ".cu").toStdString()}});
    }

    static LessonRun runOf(Capture capture, const KeyChoice& choice = {}) {
        return LessonRun::of(programRun(
            std::make_shared<const ProgramRecording>(std::make_shared<Capture>(std::move(capture)), choice)));
    }

    static const Capture& captureIn(const LessonRun& run) { return *run.recording->program->capture; }
    static Lesson opened(const QByteArray& bytes) { return readLesson(RawInput::memory(bytes.toStdString(), "a")); }
    static QByteArray sample() { return fileBytes(dataPath("lesson/v2_lecture.sortscope")); }

    static QString refusalOf(const QByteArray& bytes) {
        try {
            opened(bytes);
            return "none";
        } catch (const InputError& error) {
            return error.what();
        }
    }

    static QByteArray lessonWithPieces(const QStringList& pieces) {
        return QJsonDocument(QJsonObject{{"sortscope", 2},
                                         {"recording", QJsonObject{{"data", QJsonArray::fromStringList(pieces)}}}})
            .toJson();
    }

    static QString packed(std::string_view piece) { return QString::fromStdString(packPiece(piece)); }

    QByteArray written(const Lesson& lesson) const {
        OutputFile file(path_, Replacing::EvenAnInput);
        writeLesson(lesson, file);
        file.commit();
        return fileBytes(QString::fromStdString(path_));
    }

    /// Changes one number, mostly to one that is still in range.
    static void mutate(Capture& capture, std::mt19937& dice) {
        const auto any = [&](auto& items) -> auto& {
            return items[dice() % items.size()];
        };
        const auto change = [&](auto&... fields) {
            const std::size_t chosen = dice() % sizeof...(fields);
            std::size_t number = 0;
            const auto one = [&](auto& field) {
                const auto old = static_cast<u32>(field);
                const std::array<u32, 8> values = {0, 1, old + 1, old - 1, old * 2, old / 2, none, u32(dice() % 64)};
                if (number++ == chosen)
                    field = static_cast<std::remove_reference_t<decltype(field)>>(any(values));
            };
            (one(fields), ...);
        };
        Access& access = any(capture.accesses);
        CapturedArray& array = any(capture.arrays);
        CapturedLaunch& launch = any(capture.launches);
        Transfer& copy = any(capture.transfers);
        switch (dice() % 8) {
        case 0: return change(array.space, array.bytes, array.cellBytes, array.rowCells);
        case 1:
            array.type = dice() % 3 == 0 ? std::nullopt : std::optional(keyTypes()[dice() % 10]);
            return change(array.cellBytes);
        case 2:
            return change(launch.grid[0], launch.block[0], launch.block[1], launch.parent, launch.isLogged,
                          launch.isFinished, launch.resumesParent, launch.lastLineNumber, launch.firstLine.file,
                          launch.firstLine.number, capture.isComplete);
        case 3:
            change(copy.kind, copy.afterPass, copy.stretch.array, copy.stretch.offset, copy.bytes, copy.from);
            return copy.stretch.bytes.resize(copy.kind == Transfer::Kind::Download ? 0 : lesser(copy.bytes, 4096));
        case 4:
            if (!launch.changes.empty()) {
                Stretch& stretch = any(launch.changes);
                auto size = static_cast<u8>(stretch.bytes.size());
                change(stretch.array, stretch.offset, size);
                stretch.bytes.resize(size);
            }
            return;
        case 5:
            if (!capture.report.findings.empty()) {
                Finding& finding = any(capture.report.findings);
                change(finding.kind, finding.array, finding.cells, finding.pass, finding.launch, finding.witness.block,
                       finding.witness.thread, finding.witness.access, finding.other.access, finding.index.emplace());
            }
            return;
        default:
            change(access.value, access.block, access.source, access.array, access.offset, access.thread, access.site,
                   access.kind, access.bytes, access.flags);
        }
    }

    QTemporaryDir folder_;
    std::string path_ = folder_.filePath("a.sortscope").toStdString();

private slots:
    void aCaptureComesBackWhole() {
        for (const char* name :
             {"missing_barrier", "no_padding", "radix_split", "block_too_large", "features/children"}) {
            const Capture capture = captureOf(name);
            QVERIFY2(captureIn(opened(written({.runs = {runOf(capture)}})).run()) == capture, name);
        }
    }

    void recordsMaySpanPieces() {
        Capture capture = captureIn(opened(sample()).run());
        capture.report.output = std::string(recordingPieceBytes - 200, 'x') + "\n\"end\"";
        const QByteArray bytes = written({.runs = {runOf(capture)}});
        QCOMPARE(QJsonDocument::fromJson(bytes)["recording"]["data"].toArray().size(), 2);
        QVERIFY(bytes.size() < 20'000 && captureIn(opened(bytes).run()) == capture);
    }

    void aRecordingFromAGpuNeedsNoSourceAndNoAccesses() {
        const std::array<std::int32_t, 8> rows = {3, 1, 4, 2, 1, 2, 3, 4};
        const auto row = [&](u32 first) { return Stretch{0, 0, {reinterpret_cast<const char*>(&rows[first]), 16}}; };
        const Capture capture{
            .report = {.launches = 1, .arrayNames = {"pool"}},
            .arrays = {{.bytes = 16, .type = KeyType::Int32}},
            .launches = {{.kernel = "SortKernel", .isLogged = false, .changes = {row(4)}, .kernelMs = 0.0123}},
            .transfers = {{.stretch = row(0), .bytes = 16},
                          {.kind = Transfer::Kind::Download, .afterPass = 1, .bytes = 16}},
            .device = "Test card",
            .command = "python3 train.py"};
        const LessonRun run = opened(written({.runs = {runOf(capture)}})).run();
        QVERIFY(captureIn(run) == capture);
        QVERIFY(run.opener().open(nullptr, 0, {})->result() == (std::vector<u32>{1, 3, 0, 2}));
    }

    /// This file is never regenerated: a change that breaks it breaks the lessons that users have saved.
    void theSampleOpensAndIsSavedWithoutLoss() {
        const Lesson lesson = opened(sample());
        QCOMPARE(lesson.scenes.size(), 3U);
        QVERIFY(
            lesson.scenes[1] ==
            (LessonScene{0, 1, {2, 0, 1}, "threads", {"cells", "threads"}, {1, 3}, 2, 4, true, "Look <b>here</b>."}));
        QCOMPARE(lesson.run().notes.at(2), "Two threads use one cell.");
        QVERIFY(lesson.run().spec.data->keys == KeyVector(std::vector<std::int32_t>{40, 10, 30, 20}));
        const ProgramReport& report = lesson.run().recording->program->report;
        QVERIFY(report.files.at(0).text.starts_with("// Odd-even") && report.output == "10 20 30 40\n");
        QVERIFY(report.findings.at(0).kind == FindingKind::RaceInBlock && report.findings[0].pass == 2);
        QVERIFY(lesson.run().opener().open(nullptr, 0, {})->result() == (std::vector<u32>{1, 3, 2, 0}));
        QVERIFY(playRecording(lesson.run().opener()) > 50);

        QVERIFY(captureIn(opened(fileBytes(dataPath("lesson/v2_recording.sortscope"))).run()) ==
                captureIn(lesson.run()));

        const Lesson again = opened(written(lesson));
        QVERIFY(again.title == lesson.title && again.scenes == lesson.scenes && again.runs.size() == 4);
        QVERIFY(captureIn(again.runs[0]) == captureIn(lesson.runs[0]) && again.runs[0].notes == lesson.runs[0].notes);
        QVERIFY(again.runs[1].notes == lesson.runs[1].notes && again.runs[1].spec.data == again.runs[2].spec.data);
        QVERIFY(&captureIn(again.runs[3]) == &captureIn(again.runs[0]));
        QVERIFY(again.runs[3].recording->program->choice ==
                (KeyChoice{.hasNoKeys = true, .names = {{"d_keys", "input"}}}));
    }

    void savingKeepsScenesThatReachedTheFileMeanwhile() {
        const Lesson lecture = opened(sample());
        written(lecture);
        Lesson mine{.runs = {lecture.run()}};
        const LessonTarget target{path_, Replacing::EvenAnInput, mine};
        mine.run().notes[1] = "Mine";
        saveLesson(mine, backendUnderTest(), target);
        const Lesson saved = readLesson(RawInput::file(path_));
        QVERIFY(saved.scenes == lecture.scenes && saved.runs.size() == 4 && saved.run().notes == mine.run().notes);
    }

    /// A file from a release that guessed otherwise is one whose `shown` differs from today's guess.
    void notesStayWithTheirLaunch() {
        const Lesson later =
            opened(sample().replace("\"first_launch\": 1, \"array\"", "\"first_launch\": 2, \"array\""));
        QVERIFY(later.run().notes.contains(3) && later.scenes[1].cursor.pass == 3);
        const Lesson asBits =
            opened(sample().replace("\"type\": \"int32\", \"offset\"", "\"type\": \"uint32\", \"offset\""));
        QVERIFY(asBits.run().spec.data->type() == KeyType::UInt32 && asBits.run().notes.contains(2));
        const Lesson lost = opened(sample().replace("\"array\": 1", "\"array\": 9"));
        QVERIFY(ShownSort::of(*lost.run().recording->program) == ShownSort() && lost.run().notes.contains(2));
    }

    void damageIsRefusedByName() {
        const std::array<const char*, 3> changes[] = {{"\"compare\": 1", "\"compare\": 4", "scenes[1].compare"},
                                                      {"\"input\": 1", "\"input\": 2", "runs[2].input"},
                                                      {"\"data\": 0", "\"data\": 1", "has a recording"},
                                                      {"[1, 2]", "[2, 1]", "zoom"},
                                                      {"\"warp\": 4", "\"warp\": 0", "4, 8 or 32"},
                                                      {"\"tuned\"", "\"tunes\"", "unknown field"},
                                                      {"\"title\"", "\"view\"", "unknown field"},
                                                      {"KLUv", "KLUw", "not a Zstandard frame"}};
        for (const auto& [from, to, cause] : changes) {
            const QString refusal = refusalOf(sample().replace(from, to));
            QVERIFY2(refusal.contains(cause), qPrintable(refusal));
        }
        const qsizetype data = sample().indexOf("KLUv");
        for (qsizetype place = data + 20; place < data + 900; place += 13) {
            QByteArray bytes = sample();
            bytes[place] = bytes[place] == 'A' ? 'B' : 'A';
            QVERIFY(refusalOf(bytes).contains("damaged") && refusalOf(bytes.left(place)).contains("ends too early"));
        }
        const std::string records = fileBytes(dataPath("recording/four_keys.records")).toStdString();
        QCOMPARE(refusalOf(lessonWithPieces({packed(records)})), "none");
        for (std::size_t size = 1; size < records.size(); size += 41)
            QVERIFY(refusalOf(lessonWithPieces({packed(records.substr(0, size))})).contains("ends too early"));
    }

    void bombsAreRefused() {
        const QString zeros = packed(std::string(recordingPieceBytes, '\0'));
        QVERIFY(refusalOf(lessonWithPieces(QStringList(257, zeros))).contains("limit of 4 GiB"));
        QVERIFY(refusalOf(lessonWithPieces(QStringList(256, zeros))).contains("no record"));
        QVERIFY(refusalOf(lessonWithPieces({packed(std::string(recordingPieceBytes + 1, '\0'))})).contains("16 MiB"));
        QVERIFY(
            refusalOf(lessonWithPieces({packed("{\"is\":\"program\",\"launches\":0,\"bytes\":4000000000}\n"), zeros}))
                .contains("smaller"));
    }

    void whateverIsValidCanBePlayedAndTraced() {
        const std::array originals = {captureIn(opened(sample()).run()), captureOf("equal_ranks"),
                                      captureOf("divergent_barrier"), captureOf("no_padding"),
                                      captureOf("warp_shuffle")};
        const int tries = qEnvironmentVariableIsSet("SORTSCOPE_MUTATIONS")
                              ? qEnvironmentVariableIntValue("SORTSCOPE_MUTATIONS")
                              : 600;
        int played = 0;
        for (int seed = 0; seed < tries; ++seed) {
            std::mt19937 dice(seed);
            Capture capture = originals[seed % 8 < 5 ? seed % 8 : 0];
            // A change that makes it invalid is taken back, so that several valid ones add up.
            for (u32 changes = 1 + dice() % 12; changes > 0; --changes) {
                Capture changed = capture;
                mutate(changed, dice);
                try {
                    validate(changed);
                    capture = hasSmallArrays(changed) ? std::move(changed) : capture;
                } catch (const InputError&) {
                    continue;
                }
            }
            const RunOpener opener = runOf(capture, {.hasNoKeys = seed % 5 == 0}).opener();
            played += playRecording(opener) > 0;
            OutputFile nowhere("/dev/null");
            writeTrace(*opener.open(nullptr, 0, {}),
                       {.format = seed % 3 == 0 ? TraceFormat::Json : TraceFormat::Text, .steps = true}, nowhere);
        }
        QVERIFY(played > tries * 9 / 10);
    }
};

SORTSCOPE_TEST(RecordingTest)

} // namespace sortscope::test

#include "recording_test.moc"
