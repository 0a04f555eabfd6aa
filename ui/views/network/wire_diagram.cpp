#include "ui/views/network/wire_diagram.h"

#include "ui/scene/marks.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sortscope {

LayerColumns packColumns(std::span<const WirePair> layer) {
    std::vector<u32> order(layer.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](u32 index) { return lesser(layer[index].first, layer[index].last); });
    LayerColumns columns{std::vector<u32>(layer.size())};
    std::vector<u32> lowestWire;
    for (const u32 index : order) {
        const auto [top, bottom] = std::minmax(layer[index].first, layer[index].last);
        auto free = std::ranges::find_if(lowestWire, [top = top](u32 wire) { return wire < top; });
        if (free == lowestWire.end())
            free = lowestWire.emplace(free);
        *free = bottom;
        columns.columnOf[index] = static_cast<u32>(free - lowestWire.begin());
    }
    columns.count = greater(1, static_cast<u32>(lowestWire.size()));
    return columns;
}

void drawComparator(Scene& scene, double x, double firstY, double lastY, const Pen& pen, double size) {
    const double head = size >= 1.8 ? std::min(size * 2.8, std::abs(lastY - firstY) * 0.7) : 0;
    const double end = lastY - std::copysign(head * 0.7, lastY - firstY);
    scene.add(Box{QRectF(x - pen.width / 2, std::min(firstY, end), pen.width, std::abs(end - firstY)), pen.color});
    if (head == 0)
        return;
    scene.add(Disc{{x, firstY}, size, pen.color});
    addArrowHead(scene, {x, firstY}, {x, lastY}, head, pen.color);
}

WireDiagram drawNetwork(Scene& scene, QRectF space, const Network& network, const Theme& theme, u32 firstNumber,
                        const std::function<bool(u32, WirePair)>& isIdle) {
    const QRectF numbers = takeLeft(space, 18, 4);
    WireDiagram diagram{space, network.wires};
    std::vector<LayerColumns> packed;
    packed.reserve(network.layers.size() + 1);
    for (const std::vector<WirePair>& layer : network.layers)
        packed.push_back(packColumns(layer));
    packed.emplace_back();
    double units = 0;
    for (const LayerColumns& columns : packed)
        units += columns.count + 1;
    const double pitch = space.width() / units;
    const double wirePitch = space.height() / greater(network.wires, 1);

    QRectF rest = space;
    for (const LayerColumns& columns : packed) {
        diagram.layers.push_back(takeLeft(rest, (columns.count + 1) * pitch));
        if (diagram.layers.size() % 2 == 1)
            scene.add(Box{diagram.layers.back(), theme.panel});
    }
    const auto stride = static_cast<u32>(std::ceil(11 / std::max(wirePitch, 0.1)));
    for (u32 wire = 0; wire < network.wires; ++wire) {
        const double y = diagram.wireY(wire);
        addLine(scene, {space.left(), y}, {space.right(), y}, {theme.faint, 1});
        if (wire % stride == stride / 2)
            addWholeLabel(scene, {numbers.left(), y - stride * wirePitch / 2, numbers.width(), stride * wirePitch},
                          QString::number(wire + firstNumber), {12, theme.muted, Align::Right});
    }
    const double size = std::min({pitch * 0.32, wirePitch * 0.22, 4.0});
    for (u32 layer = 0; layer < network.layers.size(); ++layer) {
        std::vector<double>& xs = diagram.comparatorX.emplace_back();
        for (u32 index = 0; index < network.layers[layer].size(); ++index) {
            const WirePair pair = network.layers[layer][index];
            const QColor color = isIdle && isIdle(layer, pair) ? theme.faint : theme.ink;
            xs.push_back(diagram.layers[layer].left() + (packed[layer].columnOf[index] + 1) * pitch);
            drawComparator(scene, xs.back(), diagram.wireY(pair.first), diagram.wireY(pair.last),
                           {color, std::max(1.0, size / 2)}, size);
        }
    }
    return diagram;
}

} // namespace sortscope
