#include "core/files/lesson/lesson.h"
#include "core/files/lesson/shown_sort.h"
#include "core/keys/bytes.h"
#include "core/sorts/algorithms/catalog.h"

#include <fmt/format.h>

namespace sortscope {
namespace {

std::string noteOf(const Notes& notes, u32 pass) {
    const auto found = notes.find(pass);
    return found == notes.end() ? "" : found->second;
}

bool isSameSort(const RunSpec& a, const RunSpec& b) {
    return a.algorithm == b.algorithm && a.descending == b.descending && a.network == b.network &&
           a.data->type() == b.data->type() && bytesOf(a.data->keys) == bytesOf(b.data->keys) &&
           a.data->labels == b.data->labels &&
           (a.data->words ? b.data->words && *a.data->words == *b.data->words : !b.data->words) &&
           resolveSettings(a) == resolveSettings(b);
}

bool isSameRun(const LessonRun& a, const LessonRun& b) {
    if (!a.recording || !b.recording)
        return !a.recording && !b.recording && isSameSort(a.spec, b.spec);
    const ProgramRecording& first = *a.recording->program;
    const ProgramRecording& second = *b.recording->program;
    return ShownSort::of(first) == ShownSort::of(second) && *first.capture == *second.capture;
}

bool hasGpuTimes(const LessonRun& run) {
    return run.recorded && run.recorded->backend.kind == BackendKind::Cuda;
}

/// Takes in what another window or program has saved to the file meanwhile.
void joinWithFile(Lesson& lesson, const std::string& path, const Notes& lastSeen) {
    Lesson onDisk;
    try {
        onDisk = readLesson(RawInput::file(path));
        if (!isSameRun(onDisk.run(), lesson.run()))
            throw InputError("it now holds another run");
    } catch (const InputError& error) {
        throw LessonChanged(fmt::format("{} has changed since it was opened: {}", path, error.what()));
    }
    LessonRun& ours = lesson.run();
    LessonRun& theirs = onDisk.run();
    ours.notes = mergeNotes(lastSeen, ours.notes, theirs.notes);
    if (!onDisk.title.empty())
        lesson.title = onDisk.title;
    if (!hasGpuTimes(ours) && hasGpuTimes(theirs) &&
        std::ranges::equal(ours.recorded->passes, theirs.recorded->passes, {}, &RecordedPass::checksum,
                           &RecordedPass::checksum))
        ours.recorded = theirs.recorded;
    if (onDisk.isLecture()) {
        // The file's keys stay, since its other runs may share them.
        ours.spec.data = theirs.spec.data;
        theirs = ours;
        lesson.runs = std::move(onDisk.runs);
        lesson.scenes = std::move(onDisk.scenes);
    }
}

} // namespace

Notes mergeNotes(const Notes& original, const Notes& ours, const Notes& theirs) {
    Notes merged = ours;
    merged.insert(theirs.begin(), theirs.end());
    for (auto& [pass, note] : merged) {
        const std::string was = noteOf(original, pass);
        const std::string our = noteOf(ours, pass);
        const std::string their = noteOf(theirs, pass);
        if (our == was || their == was)
            note = our == was ? their : our;
        else
            note = contains(our, their) ? our : contains(their, our) ? their : fmt::format("{}\n{}", their, our);
    }
    std::erase_if(merged, [](const auto& note) { return note.second.empty(); });
    return merged;
}

Lesson saveLesson(Lesson lesson, Run& run, const LessonTarget& target, const Progress& progress) {
    OutputFile file(target.path, target.replacing);
    if (LessonRun& own = lesson.run();
        !own.recording && (!own.recorded || (!hasGpuTimes(own) && run.outline()->backend->kind == BackendKind::Cuda)))
        own.recorded = recordTimes(run, progress);
    // After the timing, which may take a while.
    if (std::error_code missing; target.lastSeenNotes && std::filesystem::exists(target.path, missing))
        joinWithFile(lesson, target.path, *target.lastSeenNotes);
    writeLesson(lesson, file);
    file.commit();
    return lesson;
}

} // namespace sortscope
