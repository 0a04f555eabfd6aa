#pragma once

#include "core/model/network.h"

#include <optional>
#include <string>
#include <string_view>

namespace sortscope {

inline constexpr std::size_t maxNetworkBytes = 1 << 20;

struct NetworkReadOptions {
    /// The text numbers the wires from 1.
    bool oneBased = false;
    /// Overrides the text's own wire count, which is its highest wire unless it states one.
    std::optional<u32> wires;
};

/// Reads SorterHunter JSON, `0:1,2:3`, `[(0,1),(2,3)]`, `[[0,1],[2,3]]` or `SWAP(0,1);`, and schedules the comparators
/// with scheduleNetwork. Throws InputError, naming the token and where it is.
Network parseNetwork(std::string_view text, const NetworkReadOptions& options = {});

/// The same for a file, or for standard input if `path` is "-".
Network readNetworkFile(const std::string& path, const NetworkReadOptions& options = {});

} // namespace sortscope
