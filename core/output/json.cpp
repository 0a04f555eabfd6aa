#include "core/output/json.h"

#include "core/output/escape.h"

#include <fmt/core.h>

namespace sortscope {

std::string jsonSettings(const Settings& settings) {
    std::string members;
    for (const auto& [name, value] : settings)
        members += fmt::format("{}{}: {}", members.empty() ? "" : ", ", jsonString(name), value);
    return '{' + members + '}';
}

std::string jsonTimes(std::optional<double> kernelMs, std::optional<double> copyMs) {
    const auto text = [](std::optional<double> time) { return time ? fmt::format("{}", *time) : "null"; };
    return fmt::format(R"("kernel_ms": {}, "copy_ms": {})", text(kernelMs), text(copyMs));
}

} // namespace sortscope
