#pragma once

#include "core/keys/dataset.h"
#include "core/model/network.h"

#include <map>
#include <memory>
#include <optional>

namespace sortscope {

/// Setting values by name. One that is absent is `auto`.
using Settings = std::map<std::string, u32, std::less<>>;

/// All that decides the passes of a run. The backend does not.
struct RunSpec {
    std::shared_ptr<const Dataset> data;
    std::string algorithm = "bitonic";
    Settings settings;
    bool descending = false;
    /// The user's own network, for an algorithm that takes one.
    std::optional<Network> network;

    /// What a sentence calls the one of two keys that sorts first.
    std::string firstKey() const { return descending ? "larger key" : "smaller key"; }
};

} // namespace sortscope
