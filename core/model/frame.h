#pragma once

#include "core/model/event.h"
#include "core/model/outline.h"
#include "core/model/row.h"

namespace sortscope {

enum class MemorySpace : u8 { Global, Shared };

enum class Content : u8 {
    Elements, ///< (key, origin) pairs.
    Indices,  ///< Origins alone: the keys stay in another buffer.
    Samples,  ///< A few pairs beside the array, at no index of it: samples, splitters.
    Table,    ///< Plain numbers: counts, offsets, splits, queues.
};

struct BufferInfo {
    std::string name;
    MemorySpace space = MemorySpace::Global;
    Content content = Content::Elements;
    /// The cells in a row. A table's cell is addressed as row * length + column, and its Row::range selects columns.
    u32 length = 0;
    /// One for each row of a table; a single empty name for any other buffer.
    std::vector<std::string> rowNames = {""};
    /// What the rows stand for, where their names are only numbers: "bucket". May be empty.
    std::string rowKind;
    /// What a table's columns stand for: "block", "task", or the bytes of a struct. May be empty.
    std::string columnName;
    u32 cellBytes = 4;

    /// For shared memory: the block that owns it, and the index of the array that its first cell is drawn under.
    u32 block = none;
    u32 anchor = 0;
    u32 byteOffset = 0;
    CellLayout layout = CellLayout::Plain;
    /// It is no memory, but what each lane of a block offers in a shuffle.
    bool isRegisters = false;
    /// A table in which the pass's blocks only look up their share of the work.
    bool isOnlyConsulted = false;
    /// For a table whose numbers are not small integers: its cells are then indices into these, which ascend.
    std::shared_ptr<const std::vector<std::string>> texts;

    /// Its cells stand for no indices of the array, so it is drawn beside it and nothing moves to or from it.
    bool isAside() const { return content == Content::Samples || content == Content::Table; }
    std::string tableText(u32 cell) const {
        return texts ? texts->at(cell) : std::to_string(static_cast<std::int32_t>(cell));
    }
    u32 rows() const { return static_cast<u32>(rowNames.size()); }
    /// The address that the hardware saw, from the start of a global buffer or of the block's shared memory.
    u64 address(u32 index) const {
        const u32 cell = layout == CellLayout::Plain    ? index
                         : layout == CellLayout::Padded ? padded(index, cellBytes)
                                                        : swizzle(index);
        return byteOffset + u64{cell} * cellBytes;
    }
};

/// A buffer on either side of a pass, a step or an event.
struct BufferState {
    BufferInfo info;
    Row before;
    Row after;
};

/// The work between two barriers, in all the recorded blocks.
struct Step {
    /// "Load the tile into shared memory".
    std::string title;
    /// The same with its numbers still as {}, as it stands in the source: see KernelSource.
    std::string sourceTitle;
    /// Indices into Frame::events.
    Range events;
    /// In a user's program: the first line that it ran in the kernel's file, and the last.
    SourceLine firstLine;
    u32 lastLineNumber = 0;
    /// Those that have events, ascending.
    std::vector<u32> ticks;
    /// Some events are later than the clock has them, since their threads use a cell in the order in which they ran.
    bool holdsThreadsBack = false;
};

/// Where a frame shows a finding of its pass. What it does not have is `none`.
struct FindingMark {
    /// An index into ProgramReport::findings.
    u32 finding = 0;
    /// Indices into Frame::events.
    u32 event = none;
    u32 otherEvent = none;
    /// An index into Frame::buffers, and the first of the finding's cells, which may lie outside it.
    u32 buffer = none;
    std::int64_t index = 0;
};

/// One pass as a viewport sees it. Immutable, so it may cross threads.
struct Frame {
    std::shared_ptr<const Outline> outline;
    u32 pass = 0;
    Viewport viewport;

    /// The global buffers that the pass uses, then each recorded block's shared ones.
    std::vector<BufferState> buffers;
    /// Which of them is the array as it stands before the pass, and which after. They are the same for work in place.
    u32 source = 0;
    u32 target = 0;

    /// The blocks that ran with the recording probe. Without any, all that follows is empty.
    std::vector<u32> blocks;
    std::vector<Step> steps;
    /// By step, block, part and thread, and for each thread in the order in which it did them.
    std::vector<Event> events;
    /// False for a user's program: the events of a block's step are then in the order in which they happened.
    bool isInThreadOrder = true;
    std::vector<MergeSplit> splits;
    std::vector<FindingMark> findings;
    /// Where one thread may work through millions of keys, events on the array are kept for these indices alone.
    std::optional<Range> eventWindow;
    /// For each column of a summary, the one block that works on it, or `none`. Empty where that is not known.
    std::vector<u32> columnBlocks;

    const PassInfo& info() const { return outline->passes[pass]; }
    const Row& before() const { return buffers[source].before; }
    const Row& after() const { return buffers[target].after; }
    SourceLine lineOf(const Event& event) const {
        return outline->program ? outline->program->sites[event.site] : SourceLine();
    }
};

} // namespace sortscope
