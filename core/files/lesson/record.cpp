#include "core/files/lesson/checksum.h"
#include "core/files/lesson/lesson.h"
#include "core/sorts/algorithms/catalog.h"

#include <fmt/format.h>

namespace sortscope {
namespace {

u64 passChecksum(Run& run, u32 pass, const Progress& progress) {
    progress.report(pass, run.outline()->passes.size());
    const Viewport withoutChunks{.maxElements = none, .columns = 1};
    return checksumOf(run.row(pass, withoutChunks).values);
}

} // namespace

RecordedTimes recordTimes(Run& run, const Progress& progress) {
    const Outline& outline = *run.outline();
    RecordedTimes recorded{*outline.backend, {}};
    for (u32 pass = 0; pass <= outline.lastPass(); ++pass) {
        // Every launch is timed, but a GPU's copy back only on request.
        if (outline.backend->kind == BackendKind::Cuda)
            run.measure(pass);
        const u64 checksum = passChecksum(run, pass, progress);
        recorded.passes.push_back({run.metrics()[pass].kernelMs, run.metrics()[pass].copyMs, checksum});
    }
    return recorded;
}

void verifyRun(const Lesson& lesson, u32 index, Run& run, const Progress& progress) {
    const LessonRun& saved = lesson.runs[index];
    const u32 lastPass = run.outline()->lastPass();
    const auto damage = [&](const std::string& what) {
        return InputError("the lesson is damaged: " + (lesson.isLecture() ? fmt::format("in runs[{}], ", index) : "") +
                          what);
    };
    u32 named = saved.notes.empty() ? 0 : saved.notes.rbegin()->first;
    for (const LessonScene& scene : lesson.scenes) {
        // Beside another run, the cursor may go on past the end of its own.
        if (scene.run == index && !scene.comparison)
            named = greater(named, scene.cursor.pass);
    }
    if (named > lastPass)
        throw damage(fmt::format("it refers to pass {}, but its run ends at pass {}", named, lastPass));
    if (!saved.recorded)
        return;
    const std::vector<RecordedPass>& passes = saved.recorded->passes;
    if (passes.size() != lastPass + 1)
        throw damage(
            fmt::format("it records {} passes with the input, but its run has {}", passes.size(), lastPass + 1));
    for (u32 pass = 0; pass <= lastPass; ++pass) {
        if (passChecksum(run, pass, progress) != passes[pass].checksum)
            throw damage(fmt::format("pass {} does not match its recorded checksum", pass));
    }
}

void verifyLesson(const Lesson& lesson, const std::shared_ptr<Backend>& backend, const Progress& progress) {
    for (u32 index = 0; index < lesson.runs.size(); ++index) {
        const LessonRun& run = lesson.runs[index];
        if (!run.awaitsCheck) {
            verifyRun(lesson, index, *run.opener().open(backend, 0, progress), progress);
        } else if (run.generated) {
            findAlgorithm(run.spec.algorithm);
        } else {
            resolveSettings(run.spec);
        }
    }
}

} // namespace sortscope
