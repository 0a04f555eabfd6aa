#include "core/recorded/play/shelves.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace sortscope {
namespace {

constexpr u32 mostTableRows = 64;
/// The members of a wider struct are shown only once they are used.
constexpr u32 mostMembers = 8;

u32 arrayOrLanes(const Access& access) {
    return access.kind == AccessKind::Shuffle ? none : access.array;
}

} // namespace

u32 Shelves::add(Shelf shelf, BufferState buffer) {
    shelves_.push_back(shelf);
    frame_.buffers.push_back(std::move(buffer));
    return static_cast<u32>(shelves_.size()) - 1;
}

void Shelves::addRegion(Shelf shelf, BufferState buffer) {
    regions_ = add(shelf, std::move(buffer)) + 1;
}

Spot Shelves::regionSpot(const Access& access) const {
    for (u32 buffer = 0; buffer < regions_; ++buffer)
        if (const Shelf& shelf = shelves_[buffer]; shelf.array == access.array)
            if (const u32 cell = shelf.field.hitBy(access).cell;
                cell != none && cell - shelf.firstCell < playback_.trail->length())
                return {buffer, cell - shelf.firstCell};
    return {};
}

u32 Shelves::tileCellOf(const Access& access) const {
    if (access.kind == AccessKind::Shuffle)
        return access.thread;
    const Range tile = playback_.trail->tileOf(access.array);
    const u32 cell = playback_.trail->fieldOf(access.array).hitBy(access).cell;
    return tile.contains(cell) ? cell - tile.begin : none;
}

void Shelves::addTiles(std::span<const TimedAccess> accesses) {
    if (!playback_.sort)
        return;
    std::map<u32, Reach> reaches;
    std::map<std::pair<u32, u32>, std::unordered_set<u32>> stored;
    for (const auto [number, step] : accesses) {
        const Access& access = playback_.capture.accesses[number];
        const u32 array = arrayOrLanes(access);
        const u32 element = playback_.elementOf(number);
        if (element == none)
            continue;
        if (const u32 cell = isShared(array) ? tileCellOf(access) : regionSpot(access).index; cell == none) {
            continue;
        } else if (!isShared(array)) {
            Range& reach = reaches[access.block][access.kind == AccessKind::Store];
            reach = {reach.empty() ? cell : lesser(reach.begin, cell), greater(reach.end, cell + 1)};
        } else {
            Tile& tile = tiles_[array][access.block];
            tile.cells = greater(tile.cells, cell + 1);
            if (access.kind != AccessKind::Load)
                tile.elements += stored[{array, access.block}].insert(element).second;
        }
    }
    for (auto& [array, byBlock] : tiles_)
        placeTiles(array, byBlock, reaches);
}

/// A tile lies under the stretch that its block loads, or else stores. Tiles that would cover each other, or have a
/// single cell, are drawn aside.
void Shelves::placeTiles(u32 array, std::map<u32, Tile>& byBlock, std::map<u32, Reach>& reaches) {
    const Range whole = array == none ? Range() : playback_.trail->tileOf(array);
    const u32 half = array == none ? 0 : playback_.trail->halfOf(array);
    const bool isDouble = half > 0 && std::ranges::all_of(byBlock, [&](const auto& entry) {
                              return entry.second.elements <= half && entry.second.cells > half;
                          });
    u32 widest = 0;
    for (auto& [block, tile] : byBlock)
        widest = greater(widest, tile.partCells = isDouble ? greater(tile.cells - half, tile.elements) : tile.cells);
    std::vector<Range> covered;
    for (auto& [block, tile] : byBlock) {
        const auto fits =
            std::ranges::find_if(reaches[block], [&](Range reach) { return !reach.empty() && reach.size() <= widest; });
        tile.anchor = fits != reaches[block].end() ? fits->begin : block * widest;
        covered.push_back({tile.anchor, tile.anchor + tile.partCells});
    }
    std::ranges::sort(covered, {}, &Range::begin);
    const bool isLane = widest > 1 && std::ranges::adjacent_find(covered, &Range::overlaps) == covered.end() &&
                        (covered.back().end <= playback_.outline->length || array == none);
    const KeyField field = array == none ? playback_.sort->movingField() : playback_.trail->fieldOf(array);
    const u32 rowCells = array == none ? 0 : playback_.capture.arrays[array].rowCells;
    for (auto& [block, tile] : byBlock) {
        tile.firstBuffer = static_cast<u32>(shelves_.size());
        const Row unwritten{{0, tile.partCells}, std::vector(tile.partCells, none)};
        for (u32 part = 0; part <= isDouble; ++part) {
            const u32 first = whole.begin + part * half;
            const std::string name = array == none ? "registers" : playback_.nameOf(array);
            add({array, field, first}, {{.name = isDouble && rowCells == half ? fmt::format("{}[{}]", name, part)
                                                 : first > 0                  ? fmt::format("{} + {}", name, first)
                                                                              : name,
                                         .space = MemorySpace::Shared,
                                         .content = isLane ? Content::Elements : Content::Samples,
                                         .length = tile.partCells,
                                         .cellBytes = field.stride,
                                         .block = block,
                                         .anchor = isLane ? tile.anchor : 0,
                                         .byteOffset = first * field.stride + field.offset,
                                         .isRegisters = array == none},
                                        unwritten,
                                        unwritten});
        }
    }
}

Spot Shelves::keySpot(u32 number) const {
    const Access& access = playback_.capture.accesses[number];
    const u32 array = arrayOrLanes(access);
    if (!playback_.sort || (array == none && playback_.elementOf(number) == none))
        return {};
    if (!isShared(array))
        return regionSpot(access);
    const auto byBlock = tiles_.find(array);
    if (byBlock == tiles_.end() || !byBlock->second.contains(access.block))
        return {};
    const Tile& tile = byBlock->second.at(access.block);
    const u32 cell = tileCellOf(access);
    if (cell < tile.partCells)
        return {tile.firstBuffer, cell};
    const u32 half = tile.partCells < tile.cells ? playback_.trail->halfOf(array) : 0;
    return half > 0 && cell - half < tile.partCells ? Spot{tile.firstBuffer + 1, cell - half} : Spot();
}

Spot Shelves::tableSpot(u32 array, u32 block, u32 offset) {
    KeyField field = playback_.wordOf(array);
    field.offset = offset % field.stride / field.bytes() * field.bytes();
    block = isShared(array) ? block : none;
    const auto [known, isNew] = tables_.try_emplace({array, block, field.offset});
    if (!isNew)
        return {known->second, offset / field.stride};
    const CapturedArray& captured = playback_.capture.arrays[array];
    BufferInfo info{.name = playback_.nameOf(array),
                    .space = block == none ? MemorySpace::Global : MemorySpace::Shared,
                    .content = Content::Table,
                    .length = captured.cells(),
                    .cellBytes = field.stride,
                    .block = block,
                    .byteOffset = field.offset};
    if (field.stride > field.bytes())
        info.columnName = fmt::format("bytes {}–{}", field.offset, field.offset + field.bytes() - 1);
    if (const u32 columns = captured.rowCells; columns > 0 && info.length / columns <= mostTableRows) {
        info.rowNames.resize(greater(info.length / columns, 1));
        for (u32 row = 0; row < info.rows(); ++row)
            info.rowNames[row] = std::to_string(row);
        info.length = columns;
    }
    info.length = greater(info.length, 1);
    return {known->second = add({array, field, 0, captured.type.has_value()}, {std::move(info)}),
            offset / field.stride};
}

Spot Shelves::laneSpot(const Access& shuffle) {
    const auto [known, isNew] = tables_.try_emplace({none, shuffle.block, shuffle.bytes});
    if (isNew) {
        const Access* origin = &shuffle;
        while (origin->kind == AccessKind::Shuffle && origin->source != none)
            origin = &playback_.capture.accesses[origin->source];
        const std::optional<KeyType> type = origin->touchesMemory() && origin->bytes == shuffle.bytes
                                                ? playback_.capture.arrays[origin->array].type
                                                : std::nullopt;
        const KeyField field{type.value_or(shuffle.bytes == 8 ? KeyType::Int64 : KeyType::Int32),
                             greater(shuffle.bytes, 4)};
        known->second = add({none, field, 0, type.has_value()}, {{.name = "registers",
                                                                  .space = MemorySpace::Shared,
                                                                  .content = Content::Table,
                                                                  .length = frame_.info().launch.threads,
                                                                  .block = shuffle.block,
                                                                  .isRegisters = true}});
    }
    return {known->second, shuffle.thread};
}

void Shelves::addTablesOf(u32 array) {
    const KeyField word = playback_.wordOf(array);
    const auto regions = std::span(shelves_).first(regions_);
    const auto region = std::ranges::find(regions, array, &Shelf::array);
    const Range key =
        region == regions.end() ? Range() : Range{region->field.offset, region->field.offset + region->field.bytes()};
    for (u32 offset = 0; offset < lesser(word.stride, mostMembers * word.bytes()); offset += word.bytes())
        if (!key.contains(offset))
            tableSpot(array, none, offset);
}

u32 Shelves::bufferOf(u32 array, u32 block) {
    for (u32 buffer = 0; buffer < shelves_.size(); ++buffer)
        if (shelves_[buffer].array == array && (!isShared(array) || frame_.buffers[buffer].info.block == block))
            return buffer;
    return tableSpot(array, block, 0).buffer;
}

} // namespace sortscope
