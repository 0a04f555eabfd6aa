#pragma once

#include "core/files/input/raw_input.h"
#include "core/files/output/file.h"
#include "core/model/moment.h"
#include "core/model/run.h"

namespace sortscope {

/// Plain text, by pass.
using Notes = std::map<u32, std::string>;

/// A saved run: see docs/formats.md.
struct Lesson {
    static constexpr std::string_view extension = "sortscope";
    /// The format that is written. Every earlier one must stay readable.
    static constexpr u32 version = 1;

    std::string title;
    RunSpec spec;
    Cursor cursor;
    /// A view's name, or empty.
    std::string view;
    Notes notes;
    std::optional<RecordedTimes> recorded;
};

/// Runs every pass for its checksum and times.
RecordedTimes recordTimes(Run& run, const Progress& progress = {});

/// Throws InputError unless `run`, made from lesson.spec, has the passes that the lesson recorded and refers to.
void verifyLesson(const Lesson& lesson, Run& run, const Progress& progress = {});

/// Whether it is meant as a lesson, even a damaged one.
bool isLesson(const RawInput& source);

/// Throws InputError for a damaged or newer file. Runs nothing: call verifyLesson once there is a Run.
Lesson readLesson(const RawInput& source);

/// The caller commits the file.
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

/// Saves a lesson of `run`, and returns it as saved. Its recorded times stay, unless it has none or a GPU's can replace
/// a CPU's. Notes that reached its file meanwhile stay too. Throws LessonChanged, or what OutputFile throws.
Lesson saveLesson(Lesson lesson, Run& run, const LessonTarget& target, const Progress& progress = {});

/// Both sides' edits of `original`. Where both changed one note, it gets both texts.
Notes mergeNotes(const Notes& original, const Notes& ours, const Notes& theirs);

} // namespace sortscope
