#include "core/sorts/engine/frame_builder.h"

#include "core/base/text.h"
#include "core/model/replay.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace sortscope {
namespace {

/// A summary at 1920x1080 has half a mebibyte, and one pass's result is the next one's input.
constexpr u64 leastKeptBytes = 4 << 20;
constexpr u64 mostKeptBytes = 320 << 20;
/// A shorter array is quicker to sort again.
constexpr u32 shortestKept = 1 << 12;
/// Of a table, unless the viewport asks for everything.
constexpr u32 mostColumns = 64;
/// For a launch whose blocks do not map to the array.
constexpr u32 mostUnplacedBlocks = 16;
/// More blocks in view than this are too narrow to mark in a summary.
constexpr u32 mostColumnBlocks = 128;
/// Finding them may visit every index.
constexpr u32 longestWithColumnBlocks = 1 << 17;

template <class T>
u64 bytesOf(const std::vector<T>& values) {
    return values.size() * sizeof(T);
}

/// Adds the recorded blocks' shared buffers to the frame, and returns the index of each block's first.
std::unordered_map<u32, u32> addSharedBuffers(Frame& frame, const std::vector<Announcement>& announcements,
                                              u32 itemBytes) {
    std::unordered_map<u32, u32> firstOfBlock;
    for (const Announcement& announced : announcements) {
        if (!announced.isBuffer)
            continue;
        const auto [length, anchor, byteOffset, rows] = announced.numbers;
        BufferInfo info = {.name = announced.text,
                           .space = MemorySpace::Shared,
                           .content = !announced.holdsItems ? Content::Table
                                      : announced.isAside   ? Content::Samples
                                                            : Content::Elements,
                           .length = length,
                           .cellBytes = announced.holdsItems ? itemBytes : u32{sizeof(u32)},
                           .block = announced.block,
                           .anchor = anchor,
                           .byteOffset = byteOffset,
                           .layout = announced.layout};
        if (rows > 1) {
            info.rowNames.resize(rows);
            for (u32 row = 0; row < rows; ++row)
                info.rowNames[row] = withNumbers("warp {}", {row});
        }
        const Row unwritten = {{0, length}, std::vector<u32>(std::size_t{rows} * length, none)};
        firstOfBlock.try_emplace(announced.block, static_cast<u32>(frame.buffers.size()));
        frame.buffers.push_back({std::move(info), unwritten, unwritten});
    }
    if (frame.buffers.size() > std::numeric_limits<u16>::max())
        throw InputError("too many blocks are in view to step through: zoom in, or use larger tiles");
    return firstOfBlock;
}

void addSteps(Frame& frame, const std::vector<Announcement>& announcements) {
    // Blocks may do different work in the same step. The one that runs longest gives the titles.
    u32 longestBlock = none;
    for (const Announcement& announced : announcements) {
        if (!announced.isBuffer && announced.subject >= frame.steps.size()) {
            frame.steps.resize(announced.subject + 1);
            longestBlock = announced.block;
        }
    }
    for (const Announcement& announced : announcements) {
        if (announced.isBuffer || announced.block != longestBlock)
            continue;
        const auto first = std::ranges::lower_bound(frame.events, announced.subject, {}, &Event::step);
        const auto last = std::ranges::upper_bound(frame.events, announced.subject, {}, &Event::step);
        frame.steps[announced.subject] = {
            withNumbers(announced.text, {announced.numbers[0], announced.numbers[1]}),
            announced.text,
            {static_cast<u32>(first - frame.events.begin()), static_cast<u32>(last - frame.events.begin())}};
    }
}

void addLog(Frame& frame, ProbeLog log, const std::vector<BufferId>& ids, u32 itemBytes) {
    const std::unordered_map<u32, u32> firstShared = addSharedBuffers(frame, log.announcements, itemBytes);
    const auto renumber = [&](auto& entry) {
        if (entry.buffer >= firstSharedId) {
            entry.buffer = static_cast<u16>(firstShared.at(entry.block) + entry.buffer - firstSharedId);
            return;
        }
        const auto found = std::ranges::find(ids, entry.buffer);
        if (found == ids.end())
            throw std::logic_error(frame.info().kernel + " touches a buffer that its pass does not list");
        entry.buffer = static_cast<u16>(found - ids.begin());
    };
    std::ranges::for_each(log.events, renumber);
    std::ranges::for_each(log.splits, renumber);
    frame.events = std::move(log.events);
    frame.splits = std::move(log.splits);
    addSteps(frame, log.announcements);
    listTicks(frame);
    // Shared memory is gone when the launch ends, so its last content is known only from the events.
    for (const Event& event : frame.events)
        if (BufferState& buffer = frame.buffers[event.buffer]; buffer.info.space == MemorySpace::Shared)
            applyEvent(event, buffer.info, buffer.after);
}

void findColumnBlocks(Frame& frame, const PlannedPass& planned) {
    const Row& row = frame.after();
    if (!row.summary || !planned.blocks || row.range.size() > longestWithColumnBlocks ||
        u64{planned.launch.shape.blocks} * row.range.size() > u64{mostColumnBlocks} * frame.outline->length)
        return;
    const auto columns = static_cast<u32>(row.summary->columns.size());
    for (u32 column = 0; column < columns; ++column) {
        const std::vector<u32> blocks = planned.blocks(partOf(row.range, column, columns));
        frame.columnBlocks.push_back(blocks.size() == 1 ? blocks.front() : none);
    }
}

} // namespace

void FrameBuilder::setBudget(u64 memoryBudget) {
    const u64 bytes = std::clamp(memoryBudget / 8, leastKeptBytes, mostKeptBytes);
    rows_.setLimit(bytes);
    logs_.setLimit(program_.buffer(Program::inputBuffer).info.length < shortestKept ? 0 : bytes / 2);
}

Row FrameBuilder::row(u32 pass, BufferId array, const Viewport& viewport, const Progress& progress) {
    if (const Row* kept = rows_.find({pass, array, viewport}))
        return *kept;
    Row row = inspector_.arrayRow(timeline_.view(pass, progress), array, viewport);
    if (array == program_.pass(pass).array)
        program_.pass(pass).chunks->fill(row, viewport.columns);
    const bool isLong = program_.buffer(Program::inputBuffer).info.length >= shortestKept;
    if (row.summary || (isLong && row.values.size() < shortestKept))
        rows_.add({pass, array, viewport}, row,
                  bytesOf(row.values) + bytesOf(row.chunks) +
                      (row.summary ? bytesOf(row.summary->columns) + bytesOf(row.summary->density) : 0));
    return row;
}

ProbeLog FrameBuilder::record(u32 pass, const std::vector<u32>& blocks, Range window, const Progress& progress) {
    if (const ProbeLog* kept = logs_.find({pass, blocks, window}))
        return *kept;
    ProbeLog log = prober_.record(pass, blocks, window, progress);
    const u64 bytes = bytesOf(log.events) + bytesOf(log.splits) + bytesOf(log.announcements);
    if (logs_.hasRoomFor(bytes))
        logs_.add({pass, blocks, window}, log, bytes);
    return log;
}

std::vector<u32> FrameBuilder::blocksToRecord(u32 pass, const Viewport& viewport, Logging logging) const {
    const PlannedPass& planned = program_.pass(pass);
    Range window = clampedRange(viewport, program_.buffer(planned.array).info.length);
    const bool isSummary = window.size() > viewport.maxElements;
    if (pass == 0 || logging == Logging::Off || (isSummary && logging == Logging::InView))
        return {};
    if (isSummary)
        window.end = window.begin + 1;

    std::vector<u32> blocks;
    if (planned.blocks) {
        blocks = planned.blocks(window);
    } else {
        const u32 limit = isSummary ? 1 : viewport.maxElements == none ? none : mostUnplacedBlocks;
        blocks.resize(std::min(planned.launch.shape.blocks, limit));
        std::iota(blocks.begin(), blocks.end(), 0);
    }
    if (blocks.empty() && logging == Logging::AtLeastOneBlock)
        blocks = {0};
    return blocks;
}

Frame FrameBuilder::frame(std::shared_ptr<const Outline> outline, u32 pass, const Viewport& viewport, Logging logging,
                          const Progress& progress) {
    const PlannedPass& planned = program_.pass(pass);
    const u32 previous = pass == 0 ? 0 : pass - 1;
    Frame frame = {std::move(outline), pass, viewport};
    std::vector<BufferId> ids;
    const auto indexOf = [&](BufferId id) {
        const auto found = std::ranges::find(ids, id);
        if (found != ids.end())
            return static_cast<u32>(found - ids.begin());
        ids.push_back(id);
        frame.buffers.push_back({program_.buffer(id).info});
        return static_cast<u32>(ids.size() - 1);
    };
    // Arrays come first and in a fixed order, so that each keeps its place on the screen from pass to pass.
    std::vector<BufferId> arrays = {program_.pass(previous).array, planned.array};
    std::ranges::copy_if(planned.uses, std::back_inserter(arrays),
                         [&](BufferId id) { return program_.buffer(id).isArray(); });
    std::ranges::sort(arrays);
    std::ranges::for_each(arrays, indexOf);
    const std::size_t arrayCount = ids.size();
    frame.source = indexOf(program_.pass(previous).array);
    frame.target = indexOf(planned.array);
    for (const BufferId id : planned.uses)
        if (program_.buffer(id).info.length > 0)
            indexOf(id);
    for (const BufferId id : planned.consults)
        frame.buffers[indexOf(id)].info.isOnlyConsulted = std::ranges::count(planned.uses, id) == 0;

    // The same pass again means a pan or a zoom. With its result in a checkpoint, the next ones launch nothing whole.
    if (pass > 0 && program_.position() == pass && !rows_.find({pass, planned.array, viewport}))
        timeline_.remember();
    // The zoom is over the array, so it does not apply to what lies beside it.
    const Viewport aside{{0, viewport.maxElements == none ? none : mostColumns}, none};
    const auto rowOf = [&](u32 afterPass, std::size_t buffer) {
        return row(afterPass, ids[buffer], frame.buffers[buffer].info.isAside() ? aside : viewport, progress);
    };
    for (std::size_t i = 0; i < arrayCount; ++i)
        frame.buffers[i].before = rowOf(previous, i);

    frame.blocks = blocksToRecord(pass, viewport, logging);
    if (!frame.blocks.empty()) {
        Range window = frame.before().range;
        window.end = window.begin + std::min(window.size(), viewport.maxElements);
        if (planned.serial && window.size() < program_.buffer(planned.array).info.length)
            frame.eventWindow = window;
        addLog(frame, record(pass, frame.blocks, window, progress), ids,
               program_.buffer(Program::inputBuffer).info.cellBytes);
    }

    for (std::size_t i = 0; i < arrayCount; ++i)
        frame.buffers[i].after = rowOf(pass, i);
    fillTables(frame, ids);
    if (logging != Logging::Off)
        findColumnBlocks(frame, planned);
    return frame;
}

void FrameBuilder::fillTables(Frame& frame, const std::vector<BufferId>& ids) {
    // A wide table is shown from the first column that the recorded blocks touched.
    std::vector<u32> firstColumn(ids.size(), none);
    for (const Event& event : frame.events)
        if (event.buffer < ids.size() && frame.buffers[event.buffer].info.content == Content::Table)
            firstColumn[event.buffer] =
                std::min(firstColumn[event.buffer], event.index % frame.buffers[event.buffer].info.length);

    for (std::size_t i = 0; i < ids.size(); ++i) {
        BufferState& table = frame.buffers[i];
        if (table.info.content != Content::Table)
            continue;
        const u32 width =
            frame.viewport.maxElements == none ? table.info.length : std::min(table.info.length, mostColumns);
        const u32 begin = firstColumn[i] == none ? 0 : std::min(firstColumn[i], table.info.length - width);
        table.before = table.after = inspector_.tableRow(ids[i], {begin, begin + width});
        if (program_.buffer(ids[i]).writtenBy == frame.pass)
            std::ranges::fill(table.before.values, none);
    }
}

} // namespace sortscope
