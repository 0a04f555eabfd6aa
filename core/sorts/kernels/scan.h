#pragma once

#include "core/sorts/kernels/block.h"

namespace sortscope {

/// A table of counts after its scan.
struct ScannedTable {
    /// For each cell, the sum of the cells to its left.
    Table offsets;
    /// The sum of each row.
    Table totals;

    /// The sum of a row's cells before `column`, which may be one past the last.
    DEVICE u32 sumBefore(auto& thread, u32 row, u32 column) const {
        return column < offsets.length ? thread.load(offsets, offsets.at(row, column)) : thread.load(totals, row);
    }
};

/// An exclusive prefix sum along each row of a table. One block takes one row.
struct ScanRows {
    static constexpr auto name = "scanRows";
    static constexpr u32 maxThreads = 1024;
    static constexpr u32 maxCellsPerThread = 4;
    Table counts;
    ScannedTable result;

    struct Cells {
        u32 value[maxCellsPerThread];
    };

    DEVICE void operator()(auto& block) const {
        auto cells = registers<Cells>(block);
        auto sum = registers<u32>(block);
        const u32 perThread = lesser(maxCellsPerThread, divideUp(counts.length, block.threads));
        u32 carried = 0;
        for (u32 first = 0; first < counts.length; first += perThread * block.threads) {
            const auto forEachCell = [&](auto& thread, auto visit) {
                UNROLL
                for (u32 k = 0; k < maxCellsPerThread; ++k)
                    if (const u32 column = first + thread.id * perThread + k; k < perThread && column < counts.length)
                        visit(cells[thread].value[k], counts.at(block.id, column));
            };
            block.step("Each block loads the counts that it will add up", [&](auto& thread) {
                sum[thread] = 0;
                forEachCell(thread, [&](u32& cell, u32 index) { sum[thread] += cell = thread.load(counts, index); });
            });
            const u32 added = block.exclusiveSum(sum);
            block.step("For each count, write the sum of those before it", [&](auto& thread) {
                u32 before = carried + sum[thread];
                forEachCell(thread, [&](u32 cell, u32 index) {
                    thread.store(result.offsets, index, before);
                    before += cell;
                });
            });
            carried += added;
        }
        block.step("Each block writes its total", [&](auto& thread) {
            if (thread.id == 0)
                thread.store(result.totals, block.id, carried);
        });
    }
};

} // namespace sortscope
