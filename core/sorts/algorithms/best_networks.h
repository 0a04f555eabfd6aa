#pragma once

#include "core/model/network.h"

#include <string>

namespace sortscope {

/// The networks for 4, 8, 16 and 32 wires, in that order.
std::span<const Network> builtInNetworks();

/// "{0, 2}, {1, 3}", as a list for a listing: see Blanks.
std::string pairsAsCode(std::span<const WirePair> pairs);

} // namespace sortscope
