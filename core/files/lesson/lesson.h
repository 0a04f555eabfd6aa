#pragma once

#include "core/files/input/raw_input.h"
#include "core/files/lesson/generated_keys.h"
#include "core/files/output/file.h"
#include "core/model/moment.h"
#include "core/model/run.h"

namespace sortscope {

/// Plain text, by pass.
using Notes = std::map<u32, std::string>;

/// A run that a lesson holds. Any number of its scenes may show it.
struct LessonRun {
    /// Up to this many keys are written out, and their run is checked when its lesson opens.
    static constexpr u32 mostSmallKeys = 4096;

    /// For a recording, that of its opener. It has no data where `generated` is set: see opener().
    RunSpec spec;
    /// Set for a run of a user's program: see programRun().
    std::optional<RunOpener> recording;
    Notes notes;
    /// Only for a built-in sort.
    std::optional<RecordedTimes> recorded;
    std::shared_ptr<const GeneratedKeys> generated;
    /// It came from a file, and is too large to have been checked then.
    bool awaitsCheck = false;

    /// `opener` is that of a built-in sort or of a program.
    static LessonRun of(const RunOpener& opener);
    /// May have to generate the keys, and then throws what GeneratedKeys::get() throws.
    RunOpener opener() const;
    bool hasKeysAtHand() const { return !generated || generated->areAtHand(); }
    u32 keyCount() const { return generated ? generated->recipe.n : spec.data->size(); }
    bool hasGpuTimes() const { return recorded && recorded->backend.kind == BackendKind::Cuda; }
    /// Whether both have the same passes, whatever their notes and times.
    bool isSameAs(const LessonRun& other) const;
};

/// All that is on screen.
struct LessonScene {
    /// These two are indices into Lesson::runs.
    u32 run = 0;
    std::optional<u32> comparison;
    Cursor cursor;
    /// The name of the view that matters most, or empty.
    std::string view;
    /// All that are shown, from the top. If empty, a lecture shows `view` with the array.
    std::vector<std::string> views;
    Range zoom = {0, none};
    /// An origin.
    std::optional<u32> followed;
    /// For the threads view and the source view.
    std::optional<u32> warpSize;
    bool showsTuned = false;
    /// Without one, it shows the note of its pass.
    std::optional<std::string> note;
    /// What the metrics view plots, or empty for the first.
    std::string metric;

    bool operator==(const LessonScene&) const = default;
};

/// A list of scenes, and the runs that they show: see docs/formats.md. Neither list is ever empty.
struct Lesson {
    static constexpr std::string_view extension = "sortscope";
    /// The format that is written. Every earlier one must stay readable.
    static constexpr u32 version = 2;

    std::string title;
    std::vector<LessonRun> runs = {{}};
    std::vector<LessonScene> scenes = {{}};
    /// Its scenes were made on purpose, even if there is only one.
    bool listsScenes = false;
    /// The scene on screen. A file does not keep it.
    u32 shownScene = 0;

    /// That scene, and its run.
    const LessonScene& scene() const { return scenes[shownScene]; }
    LessonScene& scene() { return scenes[shownScene]; }
    const LessonRun& run() const { return runs[scene().run]; }
    LessonRun& run() { return runs[scene().run]; }

    /// The scenes of a lecture change only when they are edited. Any other lesson has one, which follows the screen.
    bool isLecture() const;
    std::string noteOf(const LessonScene& scene) const;
    /// A run's notes, with those of its scenes at their passes.
    Notes notesByPass(u32 run) const;

    /// The index of the same run, which is `likely` if that is one.
    std::optional<u32> find(const LessonRun& run, u32 likely = none) const;
    /// The same, after adding it if it is missing.
    u32 include(const LessonRun& run, u32 likely = none);
    /// Removes those of these runs that no scene shows.
    void dropUnshown(std::vector<u32> candidates);
    /// A lecture of the shown scene alone.
    Lesson onlyShownScene() const;
};

/// Whether neither has a note, or a scene of a lecture, that the other lacks.
bool holdSameWork(const Lesson& a, const Lesson& b);

/// The lesson's file now holds something that cannot be joined with it.
struct LessonChanged : InputError {
    using InputError::InputError;
};

/// Both sides' edits of `original`, and the better recorded times. Where both changed one note of a pass, it gets both
/// texts. Throws LessonChanged if both changed the scenes, or `theirs` is another lesson.
Lesson joinLessons(const Lesson& original, const Lesson& ours, const Lesson& theirs);

/// Runs every pass for its checksum and times.
RecordedTimes recordTimes(Run& run, const Progress& progress = {});

/// Throws InputError unless `run`, opened from runs[index], has the passes that the lesson recorded and refers to.
void verifyRun(const Lesson& lesson, u32 index, Run& run, const Progress& progress = {});
/// The same for every run but those that `awaitsCheck`.
void verifyLesson(const Lesson& lesson, const std::shared_ptr<Backend>& backend, const Progress& progress = {});

/// Whether it is meant as a lesson, even a damaged one.
bool isLesson(const RawInput& source);

/// Throws InputError for a damaged or newer file. Runs no code and no sort: see verifyLesson().
Lesson readLesson(const RawInput& source);
/// Quick, since it unpacks nothing.
std::string readLessonTitle(const RawInput& source);

/// The caller commits the file. Throws InputError for recordings that are too large to be read again.
void writeLesson(const Lesson& lesson, OutputFile& file);

/// The scenes and notes alone, which are quick to write at every key press.
std::string lessonEdits(const Lesson& lesson);
/// For a lesson with the same runs. Throws InputError.
Lesson withLessonEdits(Lesson lesson, const RawInput& edits);

struct LessonTarget {
    std::string path;
    Replacing replacing = Replacing::NoInput;
    /// For a lesson that goes back to its own file: what the file held when it was last read or written.
    std::optional<Lesson> lastSeen;
};

/// Returns the lesson as saved. A built-in run is timed on `backend` if it has no times, or a GPU's can replace a
/// CPU's; a CPU leaves out large generated runs that came from a file. Notes and scenes that reached the file
/// meanwhile stay. Throws LessonChanged, or what OutputFile throws.
Lesson saveLesson(Lesson lesson, const std::shared_ptr<Backend>& backend, const LessonTarget& target,
                  const Progress& progress = {});

} // namespace sortscope
