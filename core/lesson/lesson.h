#pragma once

#include "core/input/source.h"
#include "core/run/run.h"
#include "core/trace/moment.h"

namespace sortscope {

struct RecordedPass {
    std::optional<double> kernelMs;
    std::optional<double> copyMs;
    /// Of the origins after the pass.
    u64 checksum = 0;

    bool operator==(const RecordedPass&) const = default;
};

/// What a run did on the machine where its lesson was made. Its times must be shown as recorded, with their device.
struct RecordedRun {
    BackendInfo backend;
    /// One for each pass, from pass 0.
    std::vector<RecordedPass> passes;
};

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
    /// Plain text, by pass.
    std::map<u32, std::string> notes;
    std::optional<RecordedRun> recorded;
};

/// Runs every pass for its checksum and times, and returns a lesson with those, the input and the resolved settings.
Lesson recordLesson(Run& run, const Progress& progress = {});

/// Throws InputError unless `run`, made from lesson.spec, has the passes that the lesson recorded and refers to.
void verifyLesson(const Lesson& lesson, Run& run, const Progress& progress = {});

/// Whether it is meant as a lesson, even a damaged one.
bool isLesson(const Source& source);

/// Throws InputError for a damaged or newer file. Runs nothing: call verifyLesson once there is a Run.
Lesson readLesson(const Source& source);

/// Replaces the file, whole or not at all. Throws SystemError.
void saveLesson(const Lesson& lesson, const std::string& path);

} // namespace sortscope
