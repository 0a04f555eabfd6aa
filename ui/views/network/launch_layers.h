#pragma once

#include "core/model/frame.h"
#include "ui/views/network/wire_diagram.h"

namespace sortscope {

/// The comparators of one pass that touch some wires, as the probe reported them.
struct LaunchLayers {
    struct Layer {
        u32 step = 0;
        std::vector<WirePair> pairs;
        std::vector<bool> swapped;
        LayerColumns columns;
        /// The origin on each wire afterwards.
        std::vector<u32> origins;
    };

    /// Before the first layer.
    std::vector<u32> origins;
    /// Never empty.
    std::vector<Layer> layers;
    /// The wires of each block, unless blocks interleave.
    std::vector<Range> blocks;
    bool inSharedMemory = false;
};

/// For the wires of the frame's viewport, which must hold elements.
LaunchLayers launchLayers(const Frame& frame);

} // namespace sortscope
