#pragma once

#include "core/model/network.h"
#include "ui/scene/scene.h"
#include "ui/scene/theme.h"

#include <functional>

namespace sortscope {

/// The comparators of one layer, spread over columns so that no two touch.
struct LayerColumns {
    /// One for each comparator, in the order given. That order does not affect which column a comparator gets.
    std::vector<u32> columnOf;
    /// At least 1.
    u32 count = 1;
};

LayerColumns packColumns(std::span<const WirePair> layer);

/// A dot on the first wire, and an arrow head on the wire that gets the later key. `size` is the dot's radius.
void drawComparator(Scene& scene, double x, double firstY, double lastY, const Pen& pen, double size);

/// Where drawNetwork put things, in scene units.
struct WireDiagram {
    /// The wires run across it, each in the middle of an equal band.
    QRectF rect;
    u32 wires = 0;
    /// Side by side, and the empty one last.
    std::vector<QRectF> layers;
    /// By layer and position in it.
    std::vector<std::vector<double>> comparatorX;

    double wireY(u32 wire) const { return rect.top() + rect.height() * (wire + 0.5) / wires; }
};

/// Draws a bare network into `space`, with an empty layer at the right for an editor to fill. The wires are numbered
/// from `firstNumber`. The comparators that `isIdle` accepts are faint.
WireDiagram drawNetwork(Scene& scene, QRectF space, const Network& network, const Theme& theme, u32 firstNumber = 0,
                        const std::function<bool(u32 layer, WirePair pair)>& isIdle = {});

} // namespace sortscope
