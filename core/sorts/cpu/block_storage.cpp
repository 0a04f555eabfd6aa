#include "core/sorts/cpu/block_storage.h"

#include <algorithm>
#include <memory>

namespace sortscope {

BlockStorage& BlockStorage::ofThisThread() {
    thread_local const auto storage = std::make_unique_for_overwrite<BlockStorage>();
    return *storage;
}

void BlockStorage::clearCounts(u32 threads) {
    std::fill_n(accesses, threads, 0);
    std::fill_n(activity, threads, 0);
}

bool BlockStorage::handIn(u32 threads, u32 broadcasts, u32* cells) {
    if (cells) {
        std::transform(accesses, accesses + threads, cells, [=](u32 own) { return own + broadcasts; });
        cells[0] = accesses[0];
    }
    u32 any = 0;
    for (std::size_t thread = 0; thread < threads; ++thread) {
        any |= accesses[thread];
        activity[thread] |= accesses[thread];
        accesses[thread] = 0;
    }
    return any != 0;
}

u32 BlockStorage::activeThreads(u32 threads) const {
    u32 active = 0;
    for (std::size_t thread = 0; thread < threads; ++thread)
        active += activity[thread] != 0;
    return active;
}

} // namespace sortscope
