#include "app/cli/command.h"
#include "core/base/error.h"
#include "core/files/output/file.h"
#include "core/files/output/json.h"
#include "core/model/backend.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/cpu/cpu_backend.h"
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

Json algorithmAsJson(const AlgorithmInfo& algorithm) {
    Json settings = Json::array();
    for (const SettingInfo& setting : algorithm.settings)
        settings.push_back({{"name", setting.name}, {"help", setting.help}, {"allowed", setting.allowed}});
    return {{"name", algorithm.name},   {"title", algorithm.title},     {"stable", algorithm.stable},
            {"max_n", algorithm.maxN},  {"summary", algorithm.summary}, {"work", algorithm.work},
            {"depth", algorithm.depth}, {"paper", algorithm.paper},     {"settings", settings}};
}

ExitStatus printListing(const Arguments& arguments, const Json& json, const std::string& text) {
    writeFile("-", arguments.text("--format") == "json" ? jsonText(json, 1) + '\n' : text);
    return ExitStatus::Done;
}

ExitStatus listCommand(const Arguments& arguments) {
    Json json;
    std::string text;
    for (const AlgorithmInfo& algorithm : algorithms()) {
        json.push_back(algorithmAsJson(algorithm));
        text += algorithmAsText(algorithm);
    }
    return printListing(arguments, json, text);
}

ExitStatus devicesCommand(const Arguments& arguments) {
    Json json;
    std::string text;
    for (const auto& [name, open] : {std::pair("cuda", &openCudaBackend), std::pair("cpu", &openCpuBackend)}) {
        try {
            const std::string device = describe(*open()).device;
            json.push_back({{"name", name}, {"available", true}, {"device", device}});
            text += fmt::format("{:5} {}\n", name, device);
        } catch (const DeviceError& error) {
            json.push_back({{"name", name}, {"available", false}, {"reason", error.what()}});
            text += fmt::format("{:5} not available: {}\n", name, error.what());
        }
    }
    return printListing(arguments, json, text);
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
