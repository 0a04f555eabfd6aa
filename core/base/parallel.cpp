#include "core/base/parallel.h"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

namespace sortscope {

void parallelFor(u32 count, u32 grain, const std::function<void(Range)>& body) {
    if (count == 0)
        return;
    if (count <= grain) {
        body({0, count});
        return;
    }
    tbb::parallel_for(tbb::blocked_range<u32>(0, count, greater(grain, 1)), [&](const tbb::blocked_range<u32>& range) {
        body({range.begin(), range.end()});
    });
}

u32 coreCount() {
    static const auto count = static_cast<u32>(tbb::info::default_concurrency());
    return count;
}

} // namespace sortscope
