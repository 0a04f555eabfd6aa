#include "ui/views/common/summary.h"

#include "ui/views/common/keys.h"
#include "ui/views/common/strays.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace sortscope {
namespace {

constexpr int shadeCount = 32;
/// The shade between a column's least and greatest key, and the faintest that shows a key.
constexpr u8 spreadShade = 9;
constexpr u8 loneKeyShade = 15;
constexpr int tallestImage = 640;

/// One column in rows of the image, counted from the bottom.
struct ColumnRows {
    /// Rows below `solid` have `color`; the keys reach from there up to `top`.
    int solid = 0;
    int top = 0;
    QRgb color = 0;
};

/// The shade of each level and column, level by level.
std::vector<u8> densityShades(const Summary& from, const Summary& to, float blend, SummaryStyle style) {
    const std::size_t columns = to.columns.size();
    const u8 empty = style == SummaryStyle::Bars ? spreadShade : 0;
    std::vector<u8> shades(columns * to.levels);
    for (std::size_t column = 0; column < columns; ++column) {
        // Keys spread evenly over all levels get a middle shade, and keys bunched in a few the strongest.
        const float keys = std::max({from.columns[column].keys, to.columns[column].keys, 1U});
        const float gain = 4.0F * to.levels / keys;
        const float lone = keys < 2.0F * to.levels ? 24 : loneKeyShade;
        const float stay = 1 - blend;
        for (std::size_t level = 0, cell = column * to.levels; level < to.levels; ++level, ++cell) {
            const auto shadeOf = [&](u32 count) {
                return count == 0 ? empty : std::clamp(loneKeyShade + gain * count, lone, shadeCount - 1.0F);
            };
            shades[level * columns + column] =
                static_cast<u8>(stay * shadeOf(from.density[cell]) + blend * shadeOf(to.density[cell]));
        }
    }
    return shades;
}

/// Rows for keys, where level 0 still has a little height.
struct RowScale {
    int floor;
    int height;

    int rowOf(float level) const { return floor + static_cast<int>(level * (height - floor)); }
    float levelOf(int row) const {
        return std::clamp(static_cast<float>(row - floor) / (height - floor), 0.0F, 0.999F);
    }
};

std::vector<ColumnRows> columnRows(const Theme& colors, const Summary& from, const Summary& to, float blend,
                                   RowScale scale, double strength) {
    std::vector<ColumnRows> rows(to.columns.size());
    for (std::size_t column = 0; column < rows.size(); ++column) {
        const Summary::Column& a = from.columns[column].keys > 0 ? from.columns[column] : to.columns[column];
        const Summary::Column& b = to.columns[column].keys > 0 ? to.columns[column] : a;
        if ((blend < 0.5F ? from : to).columns[column].keys == 0)
            continue;
        const float least = std::lerp(a.least, b.least, blend);
        rows[column] = {scale.rowOf(least), scale.rowOf(std::lerp(a.greatest, b.greatest, blend)),
                        colors.wash(colors.key(least), strength).rgb()};
    }
    return rows;
}

/// Padding is hatched above the keys, and NaN gets a band along the top, so that a single one shows.
void markOddCells(QImage& image, const Theme& colors, const Summary& summary, const std::vector<ColumnRows>& rows,
                  double strength) {
    const QRgb hatch = colors.wash(colors.rule, strength).rgb();
    const QRgb band = colors.wash(colors.action, strength).rgb();
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const int width = image.width();
    const int height = image.height();
    for (int x = 0; x < width; ++x) {
        if (summary.columns[x].padding > 0)
            for (int y = (12 - x % 12) % 12; y + 1 < height - rows[x].top; y += 12)
                pixels[y * width + x] = pixels[(y + 1) * width + x] = hatch;
        if (summary.columns[x].nans > 0)
            for (int y = 0; y < std::max(2, height / 24); ++y)
                pixels[y * width + x] = band;
    }
}

} // namespace

Viewport viewportFor(Range range, double width, double scale, u32 levels) {
    const auto count = [](double value) { return static_cast<u32>(std::clamp(value, 8.0, 2048.0)); };
    // A column is about two pixels or more, so that one stray key is a mark that can be seen.
    u32 columns = count(std::min(width * std::max(1.0, scale * 0.8) / 2, 960.0));
    // Columns that cut across runs of a power of two would beat against them.
    if (std::has_single_bit(range.size()))
        columns = std::bit_floor(columns * 5 / 4);
    return {range, count(std::clamp(width / 2.5, 256.0, 600.0)), columns, levels};
}

void drawSummary(Sheet& sheet, const QRectF& rect, const Summary& from, const Summary& to, double blend,
                 SummaryStyle style, double strength, std::span<const QRgb> tints) {
    const int width = static_cast<int>(to.columns.size());
    const int height = std::min(static_cast<int>(rect.height() * sheet.scene.scale), tallestImage);
    if (width == 0 || height < 4 || to.levels == 0)
        return;
    const RowScale scale{std::max(1, height / 20), height};
    const std::vector<u8> shades = densityShades(from, to, blend, style);
    std::vector<ColumnRows> rows = columnRows(sheet.theme, from, to, blend, scale, strength);
    const QRgb paper = sheet.theme.background.rgb();
    const int cap = std::max(1, height / 120);

    QImage image(width, height, QImage::Format_RGB32);
    // One palette for the level in hand, or one for each tinted column.
    const std::size_t perColumn = tints.empty() ? 0 : shadeCount;
    std::vector<QRgb> palette(std::max<std::size_t>(tints.size(), 1) * shadeCount);
    const auto mixPalette = [&](std::size_t column, QRgb color) {
        for (int shade = 0; shade < shadeCount; ++shade)
            palette[column * shadeCount + shade] = mixPixels(paper, color, strength * shade / (shadeCount - 1));
    };
    for (std::size_t column = 0; column < tints.size(); ++column) {
        mixPalette(column, tints[column]);
        rows[column].color = mixPixels(paper, tints[column], strength);
    }
    u32 paletteLevel = none;
    for (int row = 0; row < height; ++row) {
        const auto level = static_cast<u32>(scale.levelOf(row) * to.levels);
        if (tints.empty() && std::exchange(paletteLevel, level) != level)
            mixPalette(0, sheet.theme.key(scale.levelOf(row)).rgb());
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(height - 1 - row));
        const u8* shade = &shades[std::size_t{level} * width];
        if (style == SummaryStyle::Dots) {
            for (int x = 0; x < width; ++x)
                line[x] = row + cap < scale.floor ? paper : palette[x * perColumn + shade[x]];
            continue;
        }
        for (int x = 0; x < width; ++x) {
            const ColumnRows& column = rows[x];
            const QRgb spread = palette[x * perColumn + (row + cap >= column.top ? shadeCount - 1 : shade[x])];
            line[x] = row < column.solid ? column.color : row < column.top ? spread : paper;
        }
    }
    markOddCells(image, sheet.theme, blend < 0.5 ? from : to, rows, strength);
    sheet.scene.add(Raster{rect, image});
    markStrays(sheet, rect, blend < 0.5 ? from : to, strength,
               [&](float level) { return rect.bottom() - rect.height() * scale.rowOf(level) / height; });
}

void explainSummary(Sheet& sheet, const Row& row, SummaryStyle style) {
    const Theme& colors = sheet.theme;
    if (!row.summary)
        return;
    const std::vector<Summary::Column>& columns = row.summary->columns;
    const QString each = counted(divideUp(row.range.size(), greater(columns.size(), 1)), "key") + " to a column";
    const QColor color = sheet.digitPass ? colors.faint : colors.key(0.6F);
    if (sheet.digitPass)
        sheet.explain(Swatch::Fill, color, "not yet grouped");
    if (style == SummaryStyle::Bars) {
        sheet.explain(Swatch::Fill, color, each + ": solid up to the least");
        sheet.explain(Swatch::Fill, colors.wash(color, 0.4), "pale up to the greatest");
    } else {
        sheet.explain(Swatch::Fill, color, each + ": stronger where there are more");
    }
    if (const KeyScale& scale = sheet.outline.scale; scale.leastOrigin != none && !sheet.digitPass)
        sheet.explain(Swatch::Ramp, {},
                      sheet.labels.value(scale.leastOrigin) + " to " + sheet.labels.value(scale.greatestOrigin));
    if (std::ranges::any_of(columns, [](const Summary::Column& column) { return column.nans > 0; }))
        sheet.explain(Swatch::ThickLine, colors.action, "NaN, along the top");
    if (sheet.outline.length > sheet.outline.n)
        sheet.explain(Swatch::DashedLine, colors.faint, "padding");
}

} // namespace sortscope
