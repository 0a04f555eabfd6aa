#include "core/files/lesson/checksum.h"
#include "core/files/lesson/lesson.h"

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

void verifyLesson(const Lesson& lesson, Run& run, const Progress& progress) {
    const u32 lastPass = run.outline()->lastPass();
    const u32 named = greater(lesson.cursor.pass, lesson.notes.empty() ? 0 : lesson.notes.rbegin()->first);
    if (named > lastPass)
        throw InputError(
            fmt::format("the lesson is damaged: it refers to pass {}, but its run ends at pass {}", named, lastPass));
    if (!lesson.recorded)
        return;
    const std::vector<RecordedPass>& passes = lesson.recorded->passes;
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
