#pragma once

#include "ui/scene/marks.h"
#include "ui/views/common/findings.h"
#include "ui/views/common/view_data.h"

namespace sortscope {

/// How far each of the three stages has come, eased, from 0 to 1.
struct Beats {
    double pairs = 1;
    double verdicts = 1;
    double moves = 1;

    static Beats at(double phase);
};

enum class Swatch : u8 {
    None,
    Fill,
    Outline,
    DashedOutline,
    Ramp,
    Line,
    ThickLine,
    DashedLine,
    Bar,
    Arrow,
    Dot,
    Ring,
    Pointer,
    Digit,
    Rising,
    Falling
};

struct LegendEntry {
    Swatch swatch;
    QColor color;
    QString text;
};

/// A scene that a view is drawing, with all that it draws from.
struct Sheet {
    Scene& scene;
    const ViewData& data;
    const ViewState& state;
    const Outline& outline;
    const KeyLabels& labels;
    const Theme& theme;
    Beats beats;
    /// What the caption and the legend leave to the view.
    QRectF area;
    std::vector<LegendEntry> legend;
    ShownFinding finding;
    /// Set while keys take their colour from the digit that this pass sorts by.
    const PassInfo* digitPass = nullptr;

    u32 pass() const { return data.request.pass; }
    u32 selected() const { return data.request.selected; }

    /// Adds to the legend, unless it is there. What comes first is the last to be left out for lack of room.
    void explain(Swatch swatch, QColor color, const QString& text);
    /// The same, for words that explain no mark.
    void remark(const QString& text) { explain(Swatch::None, {}, text); }
    /// A sentence in place of a picture.
    void notice(const QString& text);
    void region(const QRectF& rect, const Hit& hit) { scene.regions.push_back({rect, hit}); }
};

/// What one kind of view has gathered from the run, and how it draws that.
class ViewContent {
public:
    virtual ~ViewContent() = default;
    virtual void draw(Sheet& sheet) const = 0;
};

using GatheredContent = std::shared_ptr<const ViewContent>;

/// What a view has at hand while it gathers.
struct Gathering {
    Run& run;
    ViewData& data;
    const ViewData* previous;
    const Progress& progress;

    const Outline& outline() const { return *data.outline; }
    u32 pass() const { return data.request.pass; }
    /// The whole picture, in scene units.
    QSizeF size() const { return data.request.size / data.request.textScale; }
    /// Sets `data.frame`, for a view that shows one pass.
    const Frame& takeFrame(const Viewport& viewport, Logging logging) const;

    template <class Content>
    const Content* previousContent() const {
        return previous ? dynamic_cast<const Content*>(previous->content.get()) : nullptr;
    }
};

/// Spreads a range of indices over the width of a rectangle.
struct Slots {
    double left = 0;
    double width = 0;
    Range range;

    Slots() = default;
    Slots(const QRectF& rect, Range indices) : left(rect.left()), width(rect.width()), range(indices) {}

    double pitch() const { return width / greater(range.size(), 1); }
    /// The left edge of an index, kept within the rectangle.
    double edge(u32 index) const {
        return left + (lesser(greater(index, range.begin), range.end) - range.begin) * pitch();
    }
    /// The middle of an index, or the end of the rectangle that it lies beyond.
    double centre(u32 index) const { return edge(index) + (range.contains(index) ? pitch() / 2 : 0); }
    QRectF span(Range indices, const QRectF& band) const {
        return {QPointF(edge(indices.begin), band.top()), QPointF(edge(indices.end), band.bottom())};
    }
    QRectF cell(u32 index, const QRectF& band) const { return span({index, index + 1}, band); }
};

/// Numbers the slots, as densely as fits.
void drawRuler(Sheet& sheet, const Slots& axis, const QRectF& band, int usualSize = 11);

/// At most `count` of the indices in `all`, with `focus` as near to `lead` places from their start as can be.
Range windowAround(u32 focus, u32 count, Range all, u32 lead);

/// A stroke for one of `count` like it. Many are hairlines, which keeps them apart and is far quicker to paint.
double strokeAmong(std::size_t count, double fullWidth);

} // namespace sortscope
