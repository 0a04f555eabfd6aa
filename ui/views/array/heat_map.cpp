#include "ui/views/array/heat_map.h"

#include <array>

namespace sortscope {

void drawHeatMap(Sheet& sheet, const QRectF& rect, const TableCells& cells, u32 greatest) {
    const auto pixels = [&](u32 count, double extent) { return lesser(count, greater(1, static_cast<u32>(extent))); };
    const u32 width = pixels(cells.across, rect.width());
    const u32 height = pixels(cells.down, rect.height());
    // 0 stands for cells that are not written yet.
    std::vector<u32> peaks(std::size_t{width} * height);
    const u64 xStep = (u64{width} << 32) / cells.across;
    for (u32 y = 0; y < cells.down; ++y) {
        u32* line = &peaks[std::size_t{y * height / cells.down} * width];
        for (u32 x = 0; x < cells.across; ++x)
            if (const u32 cell = cells.at(x, y); cell != none)
                line[x * xStep >> 32] = greater(line[x * xStep >> 32], magnitudeOf(cell) + 1);
    }
    std::array<QRgb, 33> palette{};
    for (u32 shade = 0; shade < palette.size(); ++shade)
        palette[shade] = mix(sheet.theme.panel, sheet.theme.focus, shade / 32.0).rgb();
    QImage image(static_cast<int>(width), static_cast<int>(height), QImage::Format_RGB32);
    const QRgb paper = sheet.theme.background.rgb();
    const float gain = 32.0F / greater(greatest, 1);
    std::ranges::transform(peaks, reinterpret_cast<QRgb*>(image.bits()),
                           [&](u32 peak) { return peak == 0 ? paper : palette[static_cast<u32>((peak - 1) * gain)]; });
    sheet.scene.add(Raster{rect, image});
    sheet.scene.add(Box{rect, {}, 0, {sheet.theme.rule, 0.5}});
    sheet.explain(Swatch::Fill, sheet.theme.focus, "tables: stronger is larger");
}

} // namespace sortscope
