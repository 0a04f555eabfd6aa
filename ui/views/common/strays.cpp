#include "ui/views/common/strays.h"

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

constexpr double plainlyVisiblePitch = 12;
constexpr u32 strayNeighbours = 16;
/// With more, the keys are simply scattered, and rings would hide them.
constexpr std::size_t mostStrays = 12;
/// As a share of the span of all keys.
constexpr float leastStrayDistance = 0.02F;

struct LevelSpan {
    u32 column;
    float least;
    float greatest;
};

struct Stray {
    u32 column;
    float level;
};

/// A stray lies outside the span of the columns round it, by `margin` times that span or more.
std::vector<Stray> findStrays(const std::vector<LevelSpan>& spans, float margin) {
    std::vector<Stray> strays;
    const auto count = static_cast<u32>(spans.size());
    for (u32 index = 0; index < count && count > strayNeighbours; ++index) {
        const LevelSpan& own = spans[index];
        const Range window = windowAround(index, strayNeighbours + 1, {0, count}, strayNeighbours / 2);
        float least = 1;
        float greatest = 0;
        bool standsOut = true;
        for (u32 other = window.begin; other < window.end && standsOut; ++other) {
            if (other == index)
                continue;
            least = std::min(least, spans[other].least);
            greatest = std::max(greatest, spans[other].greatest);
            standsOut = own.least < least || own.greatest > greatest;
        }
        const float distance = std::max(leastStrayDistance, margin * (greatest - least));
        if (own.least < least - distance)
            strays.push_back({own.column, own.least});
        if (own.greatest > greatest + distance)
            strays.push_back({own.column, own.greatest});
    }
    return strays.size() <= mostStrays ? strays : std::vector<Stray>();
}

void drawStrays(Sheet& sheet, const QRectF& rect, u32 columns, const std::vector<Stray>& strays, double strength,
                const HeightOfLevel& heightOf) {
    const Theme& colors = sheet.theme;
    const double radius = std::clamp(rect.height() * 0.3, 3.5, 6.5);
    for (const Stray& stray : strays) {
        const QPointF centre(Slots(rect, {0, columns}).centre(stray.column),
                             heightOf ? heightOf(stray.level) : rect.center().y());
        // A rim in the colour of the paper sets the ring off against dark keys.
        sheet.scene.add(Disc{centre, radius + 1.5, faded(colors.background, strength * 4)});
        sheet.scene.add(
            Disc{centre, radius - 1, faded(colors.key(stray.level), strength), {faded(colors.action, strength), 2.2}});
        sheet.explain(Swatch::Ring, colors.action, "far from its neighbours");
    }
}

} // namespace

void markStrays(Sheet& sheet, const QRectF& rect, const Summary& summary, double strength,
                const HeightOfLevel& heightOf) {
    const auto columns = static_cast<u32>(summary.columns.size());
    std::vector<LevelSpan> spans;
    u32 fullest = 0;
    for (u32 index = 0; index < columns; ++index) {
        const Summary::Column& column = summary.columns[index];
        fullest = greater(fullest, column.keys);
        if (column.keys + column.nans > 0)
            spans.push_back({index, column.keys > 0 ? column.least : 1, column.nans > 0 ? 1 : column.greatest});
    }
    // The more keys the neighbours hold, the less likely it is that chance puts one outside their span.
    drawStrays(sheet, rect, columns, findStrays(spans, fullest >= 3 ? 0.5F : 1), strength, heightOf);
}

void markStrays(Sheet& sheet, const QRectF& rect, const Row& row, double strength, const HeightOfLevel& heightOf) {
    const auto columns = static_cast<u32>(row.values.size());
    if (rect.width() >= plainlyVisiblePitch * columns)
        return;
    std::vector<LevelSpan> spans;
    for (u32 index = 0; index < columns; ++index) {
        if (const u32 origin = row.values[index]; origin < sheet.outline.n) {
            const float level = sheet.outline.level(origin);
            spans.push_back(std::isnan(level) ? LevelSpan{index, 1, 1} : LevelSpan{index, level, level});
        }
    }
    drawStrays(sheet, rect, columns, findStrays(spans, 1), strength, heightOf);
}

} // namespace sortscope
