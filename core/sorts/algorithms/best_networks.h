#pragma once

#include "core/model/network.h"

namespace sortscope {

/// The networks for 4, 8, 16 and 32 wires, in that order.
std::span<const Network> builtInNetworks();

} // namespace sortscope
