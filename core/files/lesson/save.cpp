#include "core/files/lesson/lesson.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// A card that has been idle is slow at first, so each pass gets the median of this many runs.
constexpr std::size_t gpuRecordings = 7;

RecordedTimes recordOn(const RunOpener& opener, const std::shared_ptr<Backend>& backend, const Progress& progress) {
    RecordedTimes recorded = recordTimes(*opener.open(backend, 0, progress), progress);
    if (recorded.backend.kind != BackendKind::Cuda)
        return recorded;
    std::vector<std::vector<std::optional<double>>> times(recorded.passes.size());
    for (std::size_t repeat = 0; repeat < gpuRecordings; ++repeat) {
        const std::unique_ptr<Run> run = opener.open(backend, 0, progress);
        run->row(run->outline()->lastPass(), {.range = {0, 1}}, progress);
        for (std::size_t pass = 0; pass < times.size(); ++pass)
            times[pass].push_back(run->metrics()[pass].kernelMs);
    }
    for (std::size_t pass = 0; pass < times.size(); ++pass) {
        std::ranges::sort(times[pass]);
        recorded.passes[pass].kernelMs = times[pass][gpuRecordings / 2];
    }
    return recorded;
}

} // namespace

Lesson saveLesson(Lesson lesson, const std::shared_ptr<Backend>& backend, const LessonTarget& target,
                  const Progress& progress) {
    OutputFile file(target.path, target.replacing);
    for (LessonRun& run : lesson.runs) {
        if (!run.recording &&
            (describe(*backend).kind == BackendKind::Cuda ? !run.hasGpuTimes() : !run.recorded && !run.generated))
            run.recorded = recordOn(run.opener(), backend, progress);
    }
    // After the timing, which may take a while.
    if (std::error_code missing; target.lastSeen && std::filesystem::exists(target.path, missing)) {
        try {
            lesson = joinLessons(*target.lastSeen, lesson, readLesson(RawInput::file(target.path)));
        } catch (const InputError& error) {
            throw LessonChanged(fmt::format("{} has changed since it was opened: {}", target.path, error.what()));
        }
    }
    writeLesson(lesson, file);
    file.commit();
    return lesson;
}

} // namespace sortscope
