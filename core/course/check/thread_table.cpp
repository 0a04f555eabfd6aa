#include "core/course/check/thread_table.h"

#include "core/base/text.h"
#include "core/course/check/way.h"
#include "core/files/output/trace.h"

#include <fmt/format.h>

namespace sortscope {

void writeThreadTable(Run& run, u32 blockSize, OutputFile& out, const Progress& progress) {
    const Outline& outline = *run.outline();
    if (outline.n > maxStepTraceElements)
        throw InputError(
            withNumbers("the table of threads is for up to {} keys, not {}", {maxStepTraceElements, outline.n}));
    out.write("pass,block,thread,index_a,index_b,direction,action,step\n");
    for (u32 pass = 1; pass <= outline.lastPass(); ++pass) {
        progress.report(pass, outline.lastPass());
        if (!movesElements(outline.passes[pass].shape))
            continue;
        fmt::memory_buffer text;
        const auto addRow = [&](const Event& event, u32 a, u32 b, std::string_view direction, std::string_view action) {
            const Owner owner = inUsersGrid({event.block, event.thread, {}}, outline.passes[pass].launch, blockSize);
            fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{},{},{}\n", pass, owner.block, owner.thread, a, b,
                           direction, action, event.step);
        };
        const PassShape shape = outline.passes[pass].shape;
        if (shape == PassShape::Layer || shape == PassShape::Layers) {
            for (const Event& event : run.comparators(pass, progress))
                addRow(event, lesser(event.index, event.other), greater(event.index, event.other),
                       (event.index < event.other) != outline.spec.descending ? "ascending" : "descending",
                       event.outcome ? "swap" : "keep");
        } else {
            const Frame frame = run.frame(pass, Viewport::everything(), Logging::InView, progress);
            std::vector<u32> cameFrom(outline.length);
            for (u32 index = 0; index < outline.length; ++index)
                cameFrom[frame.before().values[index]] = index;
            for (const Event& event : frame.events) {
                if (event.buffer == frame.target && event.kind == EventKind::Swap)
                    addRow(event, lesser(event.index, event.other), greater(event.index, event.other), "", "swap");
                else if (event.buffer == frame.target && event.kind == EventKind::Store &&
                         shape != PassShape::Partition)
                    addRow(event, cameFrom[event.value], event.index, "", "move");
            }
        }
        out.write({text.data(), text.size()});
    }
}

} // namespace sortscope
