#include "core/files/lesson/checksum.h"
#include "core/files/lesson/lesson.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"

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

LessonRun LessonRun::of(const RunOpener& opener) {
    return {opener.spec, opener.program ? std::optional(opener) : std::nullopt};
}

RunOpener LessonRun::opener() const {
    return recording ? *recording : builtInRun(spec);
}

bool Lesson::isLecture() const {
    const std::optional<u32> other = scene().comparison;
    return scenes.size() > 1 || !scene().note.empty() || runs.size() > (other && other != scene().run ? 2 : 1) ||
           (other && other != scene().run && !runs[*other].notes.empty());
}

void verifyLesson(const Lesson& lesson, Run& run, const Progress& progress) {
    for (const LessonRun& each : lesson.runs) {
        if (!each.recording)
            resolveSettings(each.spec);
    }
    const LessonRun& saved = lesson.run();
    const u32 lastPass = run.outline()->lastPass();
    // A comparison goes on to the end of its longer run.
    const u32 named = greater(lesson.scene().comparison ? 0 : lesson.scene().cursor.pass,
                              saved.notes.empty() ? 0 : saved.notes.rbegin()->first);
    if (named > lastPass)
        throw InputError(
            fmt::format("the lesson is damaged: it refers to pass {}, but its run ends at pass {}", named, lastPass));
    if (!saved.recorded)
        return;
    const std::vector<RecordedPass>& passes = saved.recorded->passes;
    if (passes.size() != lastPass + 1) {
        throw InputError(fmt::format("the lesson is damaged: it records {} passes with the input, but its run has {}",
                                     passes.size(), lastPass + 1));
    }
    for (u32 pass = 0; pass <= lastPass; ++pass) {
        if (passChecksum(run, pass, progress) != passes[pass].checksum)
            throw InputError(fmt::format("the lesson is damaged: pass {} does not match its recorded checksum", pass));
    }
}

} // namespace sortscope
