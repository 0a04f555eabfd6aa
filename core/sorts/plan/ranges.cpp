#include "core/sorts/plan/ranges.h"

#include <algorithm>
#include <memory>
#include <numeric>

namespace sortscope {
namespace {

/// The first j below `count` that is not `before`.
u32 firstNot(u32 count, const auto& before) {
    u32 low = 0;
    while (low < count) {
        const u32 middle = std::midpoint(low, count);
        if (before(middle))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

} // namespace

Range RangeList::overlapping(Range window) const {
    if (window.empty())
        return {};
    return {firstNot(count, [&](u32 j) { return at(j).end <= window.begin; }),
            firstNot(count, [&](u32 j) { return at(j).begin < window.end; })};
}

RangeList evenRanges(u32 length, u32 size) {
    return {length == 0 ? 0 : divideUp(length, size),
            [=](u32 j) {
                return Range{j * size, lesser((j + 1) * size, length)};
            },
            size};
}

RangeList listedRanges(std::vector<Range> ranges) {
    const auto list = std::make_shared<const std::vector<Range>>(std::move(ranges));
    return {static_cast<u32>(list->size()), [list](u32 j) { return (*list)[j]; }};
}

Pieces piecesOf(const std::vector<Range>& ranges, u32 size) {
    Pieces pieces;
    for (const Range range : ranges) {
        pieces.first.push_back(pieces.list.count);
        pieces.list.count += divideUp(range.size(), size);
    }
    const auto first = std::make_shared<const std::vector<u32>>(pieces.first);
    pieces.list.at = [first, size, wholes = listedRanges(ranges)](u32 piece) {
        const auto owner = static_cast<u32>(std::ranges::upper_bound(*first, piece) - first->begin() - 1);
        const Range whole = wholes.at(owner);
        const u32 begin = whole.begin + (piece - (*first)[owner]) * size;
        return Range{begin, lesser(begin + size, whole.end)};
    };
    return pieces;
}

std::vector<u32> rangeCells(const std::vector<Range>& ranges, const std::vector<u32>& extra) {
    std::vector<u32> cells(2 * ranges.size());
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        cells[i] = ranges[i].begin;
        cells[ranges.size() + i] = ranges[i].end;
    }
    cells.insert(cells.end(), extra.begin(), extra.end());
    return cells;
}

ChunkSet::ChunkSet(RangeList ranges, ChunkRole role)
    : ChunkSet(std::move(ranges), [role](u32, Chunk& chunk) { chunk.role = role; }) {}

ChunkSet::ChunkSet(RangeList ranges, std::function<void(u32, Chunk&)> describe)
    : ranges(std::move(ranges)), describe(std::move(describe)) {}

Chunking Chunking::runs(u32 length, u32 size) {
    Chunking chunking = covering({evenRanges(length, size), ChunkRole::Forward});
    chunking.runLength_ = size;
    return chunking;
}

Chunking Chunking::alternatingRuns(u32 length, u32 size, ChunkRole first) {
    const ChunkRole second = first == ChunkRole::Forward ? ChunkRole::Reverse : ChunkRole::Forward;
    Chunking chunking = runs(length, size);
    chunking.sets_.front().describe = [=](u32 j, Chunk& chunk) { chunk.role = j % 2 == 0 ? first : second; };
    return chunking;
}

Chunking Chunking::unsorted(u32 length) {
    return covering({evenRanges(length, length), ChunkRole::Open});
}

Chunking Chunking::covering(ChunkSet chunks) {
    return among(0, {std::move(chunks)});
}

Chunking Chunking::among(u32 length, std::vector<ChunkSet> chunks) {
    Chunking chunking;
    chunking.sets_ = std::move(chunks);
    chunking.gappedLength_ = length;
    return chunking;
}

void Chunking::fill(Row& row, u32 limit) const {
    if (row.range.empty())
        return;
    if (gappedLength_ == 0) {
        row.chunkCount = sets_[0].ranges.overlapping(row.range).size();
        if (row.chunkCount > limit)
            return;
    }

    struct Found {
        Range range;
        const ChunkSet* set;
        u32 j;
    };
    std::vector<Found> found;
    // The neighbours outside the window say where the gaps at its two ends stop.
    Range reach = {0, gappedLength_};
    for (const ChunkSet& set : sets_) {
        const Range inView = set.ranges.overlapping(row.range);
        if (inView.begin > 0)
            reach.begin = greater(reach.begin, set.ranges.at(inView.begin - 1).end);
        if (inView.end < set.ranges.count)
            reach.end = lesser(reach.end, set.ranges.at(inView.end).begin);
        const auto merged = static_cast<std::ptrdiff_t>(found.size());
        for (u32 j = inView.begin; j < inView.end; ++j)
            if (const Range range = set.ranges.at(j); !range.empty())
                found.push_back({range, &set, j});
        std::ranges::inplace_merge(found, found.begin() + merged, {}, [](const Found& f) { return f.range.begin; });
    }

    row.chunkCount = 0;
    const auto add = [&](Range range, const Found* source) {
        if (range.empty() || !range.overlaps(row.range) || ++row.chunkCount > limit)
            return;
        row.chunks.push_back({range, ChunkRole::Settled, {}});
        if (source)
            source->set->describe(source->j, row.chunks.back());
    };
    for (const Found& next : found) {
        add({reach.begin, next.range.begin}, nullptr);
        add(next.range, &next);
        reach.begin = next.range.end;
    }
    add(reach, nullptr);
    if (row.chunkCount > limit)
        row.chunks.clear();
}

BlockFinder blocksOver(RangeList ranges) {
    return [ranges = std::move(ranges)](Range window) {
        Range inView = ranges.overlapping(window);
        // A block with nothing to do still runs.
        while (inView.begin > 0 && ranges.at(inView.begin - 1) == Range{window.begin, window.begin})
            --inView.begin;
        while (inView.end < ranges.count && ranges.at(inView.end) == Range{window.end, window.end})
            ++inView.end;
        std::vector<u32> blocks(inView.size());
        std::iota(blocks.begin(), blocks.end(), inView.begin);
        return blocks;
    };
}

BlockFinder blocksOfThreads(u32 blockThreads, std::function<u32(u32)> threadOf) {
    return [blockThreads, threadOf = std::move(threadOf)](Range window) {
        std::vector<u32> blocks;
        for (u32 index = window.begin; index < window.end; ++index)
            if (const u32 thread = threadOf(index); thread != none)
                if (blocks.empty() || blocks.back() != thread / blockThreads)
                    blocks.push_back(thread / blockThreads);
        std::ranges::sort(blocks);
        blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
        return blocks;
    };
}

BlockFinder blocksOfThreads(u32 blockThreads, RangeList ranges) {
    return blocksOfThreads(blockThreads, [ranges = std::move(ranges)](u32 index) {
        const Range found = ranges.overlapping({index, index + 1});
        return found.empty() ? none : found.begin;
    });
}

} // namespace sortscope
