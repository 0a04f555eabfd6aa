#include "core/model/outline.h"

#include <fmt/format.h>

namespace sortscope {

std::string PassInfo::launchLine() const {
    if (kernel.empty())
        return {};
    return launch.sharedBytes == 0
               ? fmt::format("{}<<<{}, {}>>>", kernel, launch.blocks, launch.threads)
               : fmt::format("{}<<<{}, {}, {}>>>", kernel, launch.blocks, launch.threads, launch.sharedBytes);
}

} // namespace sortscope
