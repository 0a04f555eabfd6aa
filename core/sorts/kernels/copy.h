#pragma once

#include "core/sorts/kernels/block.h"

namespace sortscope {

/// The block copies `count` cells, neighbouring threads taking neighbouring cells so that their accesses coalesce.
/// Cell i comes from sourceIndex(i). All the loads of a batch are in flight before the first store.
template <u32 Batch, class From>
DEVICE void gatherCells(auto& thread, const From& from, auto sourceIndex, const auto& to, u32 toBegin, u32 count) {
    for (u32 first = thread.id; first < count; first += Batch * thread.blockThreads) {
        typename From::Cell cells[Batch] = {};
        UNROLL
        for (u32 k = 0; k < Batch; ++k)
            if (const u32 i = first + k * thread.blockThreads; i < count)
                cells[k] = thread.load(from, sourceIndex(i));
        UNROLL
        for (u32 k = 0; k < Batch; ++k)
            if (const u32 i = first + k * thread.blockThreads; i < count)
                thread.store(to, toBegin + i, cells[k]);
    }
}

template <u32 Batch>
DEVICE void copyCells(auto& thread, const auto& from, u32 fromBegin, const auto& to, u32 toBegin, u32 count) {
    const auto sourceIndex = [&](u32 i) { return fromBegin + i; };
    gatherCells<Batch>(thread, from, sourceIndex, to, toBegin, count);
}

} // namespace sortscope
