#include "ui/panels/kernel_marks.h"

#include <algorithm>

namespace sortscope {

std::vector<u8> kernelNumbers(const Outline& outline) {
    std::vector<std::string_view> kernels;
    std::vector<u8> numbers(outline.passes.size());
    for (u32 pass = 1; pass <= outline.lastPass(); ++pass) {
        const std::string& kernel = outline.passes[pass].kernel;
        numbers[pass] = static_cast<u8>(std::find(kernels.begin(), kernels.end(), kernel) - kernels.begin());
        if (numbers[pass] == kernels.size())
            kernels.emplace_back(kernel);
    }
    return numbers;
}

QColor kernelColor(u8 number, const Theme& theme) {
    const std::array colors = {theme.focus, theme.action, theme.settled, theme.shared, theme.selection, theme.muted};
    return colors[number % colors.size()];
}

} // namespace sortscope
