#pragma once

#include "core/files/input/raw_input.h"
#include "core/files/output/file.h"
#include "core/model/moment.h"
#include "core/model/run.h"

namespace sortscope {

/// Plain text, by pass.
using Notes = std::map<u32, std::string>;

/// A run that a lesson holds. Any number of its scenes may show it.
struct LessonRun {
    /// For a recording, that of its opener.
    RunSpec spec;
    /// Set for a run of a user's program: see programRun().
    std::optional<RunOpener> recording;
    Notes notes;
    /// Only for a built-in sort.
    std::optional<RecordedTimes> recorded;

    /// `opener` is that of a built-in sort or of a program.
    static LessonRun of(const RunOpener& opener);
    RunOpener opener() const;
};

/// All that is on screen.
struct LessonScene {
    /// These two are indices into Lesson::runs.
    u32 run = 0;
    std::optional<u32> comparison;
    Cursor cursor;
    /// The name of the view that matters most, or empty.
    std::string view;
    /// All that are shown, from the top. If empty, the window keeps its others.
    std::vector<std::string> views;
    Range zoom = {0, none};
    /// An origin.
    std::optional<u32> followed;
    /// For the threads view and the source view.
    std::optional<u32> warpSize;
    bool showsTuned = false;
    std::string note;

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

    /// The scene that it opens at, and that scene's run.
    const LessonScene& scene() const { return scenes.front(); }
    LessonScene& scene() { return scenes.front(); }
    const LessonRun& run() const { return runs[scene().run]; }
    LessonRun& run() { return runs[scene().run]; }

    /// Whether it holds more than what is on screen when it opens, so that another scene must not replace its first.
    bool isLecture() const;
};

/// Runs every pass for its checksum and times.
RecordedTimes recordTimes(Run& run, const Progress& progress = {});

/// Throws InputError unless `run`, opened from lesson.run(), has the passes that the lesson recorded and refers to.
void verifyLesson(const Lesson& lesson, Run& run, const Progress& progress = {});

/// Whether it is meant as a lesson, even a damaged one.
bool isLesson(const RawInput& source);

/// Throws InputError for a damaged or newer file. Runs no code: call verifyLesson once there is a Run.
Lesson readLesson(const RawInput& source);

/// The caller commits the file. Throws InputError for recordings that are too large to be read again.
void writeLesson(const Lesson& lesson, OutputFile& file);

struct LessonTarget {
    std::string path;
    Replacing replacing = Replacing::NoInput;
    /// For a lesson that goes back to its own file: the notes that the file had when it was last read or written.
    std::optional<Notes> lastSeenNotes;
};

/// The lesson's file now holds something that cannot be joined with it.
struct LessonChanged : InputError {
    using InputError::InputError;
};

/// Saves a lesson that opens on `run`, and returns it as saved. Its recorded times stay, unless it has none or a GPU's
/// can replace a CPU's. Notes and scenes that reached its file meanwhile stay too. Throws LessonChanged, or what
/// OutputFile throws.
Lesson saveLesson(Lesson lesson, Run& run, const LessonTarget& target, const Progress& progress = {});

/// Both sides' edits of `original`. Where both changed one note, it gets both texts.
Notes mergeNotes(const Notes& original, const Notes& ours, const Notes& theirs);

} // namespace sortscope
