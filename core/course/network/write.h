#pragma once

#include "core/model/network.h"

#include <string>
#include <string_view>

namespace sortscope {

enum class NetworkFormat : u8 { Json, Pairs, Tuples, Lists, Swaps, Function };

struct NetworkFormatInfo {
    NetworkFormat format;
    /// As on the command line.
    std::string_view name;
    std::string_view title;
    std::string_view extension;
};

std::span<const NetworkFormatInfo> networkFormats();

/// One layer a line. parseNetwork reads each of them back. Source code always numbers its wires from 0.
std::string writeNetwork(const Network& network, NetworkFormat format, bool oneBased = false);

} // namespace sortscope
