#pragma once

#include "core/recorded/capture.h"

#include <bit>
#include <cstddef>

// What the records of a recording hold. The format is frozen: see docs/formats.md.

namespace sortscope::records {

// Accesses are stored as they lie in memory, and lessons that users have saved must keep opening.
static_assert(std::endian::native == std::endian::little && std::has_unique_object_representations_v<Access>);
static_assert(offsetof(Access, block) == 8 && offsetof(Access, source) == 12 && offsetof(Access, array) == 16 &&
              offsetof(Access, offset) == 20 && offsetof(Access, thread) == 24 && offsetof(Access, site) == 26 &&
              offsetof(Access, kind) == 28 && offsetof(Access, bytes) == 29 && offsetof(Access, flags) == 30 &&
              sizeof(Access) == 32);
static_assert(AccessKind::Load == AccessKind{0} && AccessKind::Store == AccessKind{1} &&
              AccessKind::Compare == AccessKind{2} && AccessKind::Shuffle == AccessKind{3} &&
              AccessKind::WarpBarrier == AccessKind{4} && AccessKind::Barrier == AccessKind{5} &&
              AccessKind::GridBarrier == AccessKind{6});
static_assert(Access::Atomic == 1 && Access::Missed == 2 && Access::Continues == 4);

template <class Enum>
using NamedValues = std::vector<std::pair<Enum, std::string_view>>;

inline NamedValues<ArraySpace> namesOf(ArraySpace /*any*/) {
    using enum ArraySpace;
    return {{Global, "global"}, {Managed, "managed"}, {Constant, "constant"}, {Shared, "shared"}};
}

inline NamedValues<Transfer::Kind> namesOf(Transfer::Kind /*any*/) {
    using enum Transfer::Kind;
    return {{Upload, "upload"}, {Fill, "fill"}, {Copy, "copy"}, {Download, "download"}};
}

inline NamedValues<FindingKind> namesOf(FindingKind /*any*/) {
    NamedValues<FindingKind> names;
    for (const std::string_view name : findingNames)
        names.emplace_back(static_cast<FindingKind>(names.size()), name);
    return names;
}

inline NamedValues<KeyType> namesOf(KeyType /*any*/) {
    NamedValues<KeyType> names;
    for (const KeyType type : keyTypes())
        names.emplace_back(type, keyTypeName(type));
    return names;
}

template <class Item, class Plain>
concept Is = std::same_as<std::remove_const_t<Item>, Plain>;

// Each kind of record names its fields once, for both the writer and the reader.

void fields(auto& io, Is<Capture> auto& capture) {
    io("device", capture.device)("command", capture.command)("complete", capture.isComplete);
    io("exit_status", capture.report.exitStatus)("launches", capture.report.launches);
    io("notices", capture.report.notices).payload(capture.report.output);
}

void fields(auto& io, Is<SourceFile> auto& file) {
    io("name", file.name).payload(file.text);
}

void fields(auto& io, Is<SourceLine> auto& site) {
    io("line", site);
}

void fields(auto& io, Is<CapturedArray> auto& array, auto& name) {
    io("name", name)("space", array.space)("size", array.bytes)("cell_size", array.cellBytes);
    io("type", array.type)("row_cells", array.rowCells);
}

void fields(auto& io, Is<CapturedLaunch> auto& launch) {
    io("kernel", launch.kernel)("first_line", launch.firstLine)("last_line", launch.lastLineNumber);
    io("line", launch.launchLine)("grid", launch.grid)("block", launch.block)("shared_bytes", launch.sharedBytes);
    io("arguments", launch.arguments)("parent", launch.parent)("resumes_parent", launch.resumesParent);
    io("logged", launch.isLogged)("finished", launch.isFinished)("kernel_ms", launch.kernelMs);
    io("unseen", launch.unseen)("keys_before", launch.keysBefore)("keys_after", launch.keysAfter);
    io("keys_coded", launch.keysAreCoded);
}

void fields(auto& io, Is<NotedSort> auto& sort) {
    io("first_launch", sort.passes.begin)("end_launch", sort.passes.end)("array", sort.array)("type", sort.type);
    io("offset", sort.offset)("indices", sort.sortsIndices)("result", sort.hasResult)("judged", sort.isJudged);
}

void fields(auto& io, Is<Stretch> auto& stretch) {
    io("array", stretch.array)("offset", stretch.offset).payload(stretch.bytes);
}

void fields(auto& io, Is<Transfer> auto& transfer) {
    io("kind", transfer.kind)("after", transfer.afterPass)("line", transfer.line)("size", transfer.bytes);
    io("from", transfer.from)("from_offset", transfer.fromOffset);
    fields(io, transfer.stretch);
}

void fields(auto& io, Is<Finding> auto& finding) {
    io("kind", finding.kind)("error", finding.isError)("message", finding.message)("count", finding.count);
    io("array", finding.array)("index", finding.index)("cells", finding.cells);
    io("pass", finding.pass)("launch", finding.launch);
    io("line", finding.witness.line)("block", finding.witness.block);
    io("thread", finding.witness.thread)("access", finding.witness.access);
    io("other_line", finding.other.line)("other_block", finding.other.block);
    io("other_thread", finding.other.thread)("other_access", finding.other.access);
}

void fields(auto& io, Is<LineCost> auto& cost) {
    io("line", cost.line)("loads", cost.loads)("stores", cost.stores)("sectors", cost.sectors);
    io("wavefronts", cost.wavefronts)("conflicts", cost.conflicts);
}

} // namespace sortscope::records
