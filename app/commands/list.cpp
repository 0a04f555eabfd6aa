#include "app/cli/command.h"
#include "core/base/error.h"
#include "core/output/escape.h"
#include "core/output/file.h"
#include "core/run/backend.h"
#include "core/run/catalog.h"
#include "gpu/cuda_backend.h"

#include <fmt/format.h>

namespace sortscope {
namespace {

std::string algorithmAsText(const AlgorithmInfo& algorithm) {
    std::string text =
        fmt::format("{:16} {}: {}, work {}, depth {}, up to {} keys\n", algorithm.name, algorithm.title,
                    algorithm.stable ? "stable" : "not stable", algorithm.work, algorithm.depth, algorithm.maxN);
    for (const SettingInfo& setting : algorithm.settings)
        text += fmt::format("  {:14} {} ({})\n", setting.name + '=', setting.help, setting.allowed);
    return text;
}

std::string algorithmAsJson(const AlgorithmInfo& algorithm) {
    std::vector<std::string> settings;
    settings.reserve(algorithm.settings.size());
    for (const SettingInfo& setting : algorithm.settings) {
        settings.push_back(fmt::format(R"({{"name": {}, "help": {}, "allowed": {}}})", jsonString(setting.name),
                                       jsonString(setting.help), jsonString(setting.allowed)));
    }
    return fmt::format(R"({{"name": {}, "title": {}, "stable": {}, "max_n": {}, "summary": {}, "work": {}, )"
                       R"("depth": {}, "paper": {}, "settings": [{}]}})",
                       jsonString(algorithm.name), jsonString(algorithm.title), algorithm.stable, algorithm.maxN,
                       jsonString(algorithm.summary), jsonString(algorithm.work), jsonString(algorithm.depth),
                       jsonString(algorithm.paper), fmt::join(settings, ", "));
}

ExitStatus printEntries(const std::vector<std::string>& entries, bool json) {
    writeFile("-", json ? fmt::format("[{}]\n", fmt::join(entries, ",\n ")) : fmt::to_string(fmt::join(entries, "")));
    return ExitStatus::Done;
}

ExitStatus listCommand(const Arguments& arguments) {
    const bool json = arguments.text("--format") == "json";
    std::vector<std::string> entries;
    for (const AlgorithmInfo& algorithm : algorithms())
        entries.push_back(json ? algorithmAsJson(algorithm) : algorithmAsText(algorithm));
    return printEntries(entries, json);
}

std::string deviceEntry(std::string_view name, std::shared_ptr<Backend> (*open)(), bool json) {
    try {
        const std::string device = describe(*open()).device;
        return json ? fmt::format(R"({{"name": "{}", "available": true, "device": {}}})", name, jsonString(device))
                    : fmt::format("{:5} {}\n", name, device);
    } catch (const DeviceError& error) {
        return json ? fmt::format(R"({{"name": "{}", "available": false, "reason": {}}})", name,
                                  jsonString(error.what()))
                    : fmt::format("{:5} not available: {}\n", name, error.what());
    }
}

ExitStatus devicesCommand(const Arguments& arguments) {
    const bool json = arguments.text("--format") == "json";
    return printEntries({deviceEntry("cuda", openCudaBackend, json), deviceEntry("cpu", openCpuBackend, json)}, json);
}

const Option listingFormat = {"--format", "", "How to print them", {"text", "json"}, "text"};

const bool listAdded = addCommand({.name = "list",
                                   .help = "List the algorithms with their settings and limits",
                                   .options = {listingFormat},
                                   .run = listCommand});

const bool devicesAdded = addCommand({.name = "devices",
                                      .help = "List the backends, and say why one is missing",
                                      .options = {listingFormat},
                                      .run = devicesCommand});

} // namespace
} // namespace sortscope
