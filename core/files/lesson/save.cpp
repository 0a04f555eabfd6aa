#include "core/files/lesson/lesson.h"
#include "core/keys/bytes.h"
#include "core/sorts/algorithms/catalog.h"

#include <fmt/format.h>

namespace sortscope {
namespace {

std::string noteOf(const Notes& notes, u32 pass) {
    const auto found = notes.find(pass);
    return found == notes.end() ? "" : found->second;
}

bool isSameRun(const RunSpec& a, const RunSpec& b) {
    return a.algorithm == b.algorithm && a.descending == b.descending && a.network == b.network &&
           a.data->type() == b.data->type() && bytesOf(a.data->keys) == bytesOf(b.data->keys) &&
           a.data->labels == b.data->labels &&
           (a.data->words ? b.data->words && *a.data->words == *b.data->words : !b.data->words) &&
           resolveSettings(a) == resolveSettings(b);
}

bool hasGpuTimes(const Lesson& lesson) {
    return lesson.recorded && lesson.recorded->backend.kind == BackendKind::Cuda;
}

/// Takes in what another window or program has saved to the file meanwhile.
void joinWithFile(Lesson& lesson, const std::string& path, const Notes& lastSeen) {
    std::optional<Lesson> onDisk;
    try {
        onDisk = readLesson(RawInput::file(path));
        if (!isSameRun(onDisk->spec, lesson.spec))
            throw InputError("it now holds another run");
    } catch (const InputError& error) {
        throw LessonChanged(fmt::format("{} has changed since it was opened: {}", path, error.what()));
    }
    lesson.notes = mergeNotes(lastSeen, lesson.notes, onDisk->notes);
    if (!onDisk->title.empty())
        lesson.title = onDisk->title;
    if (!hasGpuTimes(lesson) && hasGpuTimes(*onDisk) &&
        std::ranges::equal(lesson.recorded->passes, onDisk->recorded->passes, {}, &RecordedPass::checksum,
                           &RecordedPass::checksum))
        lesson.recorded = onDisk->recorded;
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
    if (!lesson.recorded || (!hasGpuTimes(lesson) && run.outline()->backend->kind == BackendKind::Cuda))
        lesson.recorded = recordTimes(run, progress);
    // After the recording, which may take a while.
    if (std::error_code missing; target.lastSeenNotes && std::filesystem::exists(target.path, missing))
        joinWithFile(lesson, target.path, *target.lastSeenNotes);
    writeLesson(lesson, file);
    file.commit();
    return lesson;
}

} // namespace sortscope
