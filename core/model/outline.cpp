#include "core/model/outline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace sortscope {

std::string PassInfo::launchLine() const {
    if (kernel.empty())
        return {};
    const auto sides = [](u32 count, const std::array<u32, 3>* all) {
        if (all == nullptr || (*all)[0] == count)
            return std::to_string(count);
        return fmt::format("dim3({})", fmt::join(all->begin(), all->end() - ((*all)[2] == 1), ", "));
    };
    return fmt::format("{}<<<{}, {}{}>>>", kernel, sides(launch.blocks, origin ? &origin->grid : nullptr),
                       sides(launch.threads, origin ? &origin->block : nullptr),
                       launch.sharedBytes == 0 ? "" : fmt::format(", {}", launch.sharedBytes));
}

u64 Outline::widestLaunch() const {
    u64 widest = 0;
    for (const PassInfo& pass : passes)
        widest = std::max(widest, pass.launch.allThreads());
    return widest;
}

} // namespace sortscope
