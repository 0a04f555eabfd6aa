#pragma once

#include "core/course/network/verify.h"
#include "ui/course/scene_widget.h"
#include "ui/views/network/wire_diagram.h"

namespace sortscope {

/// A wire diagram in which two clicks add a comparator and one removes it. The arrow keys and Space do the same.
class WireEditor : public SceneWidget {
    Q_OBJECT

public:
    WireEditor();

    /// Forgets the verdict.
    void setNetwork(Network network, bool oneBased);
    /// Marks the comparators that never swap, or puts the failing input on the wires.
    void setVerdict(Verdict verdict);
    void setTheme(ThemeKind kind);

    WireDiagram diagram() const;

signals:
    /// The comparators that the user wants, in order.
    void edited(const std::vector<sortscope::WirePair>& sequence);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// The places along the wires alternate: even ones are the gaps, and odd ones the columns of comparators.
    struct Spot {
        u32 place = 0;
        u32 wire = 0;
    };

    struct Placed {
        double x = 0;
        WirePair pair;
    };

    struct Geometry {
        WireDiagram diagram;
        /// From left to right.
        std::vector<Placed> comparators;
        std::vector<double> places;
    };

    Geometry draw(Scene& scene, QSizeF size) const;
    Geometry currentGeometry() const;
    Scene build(QSizeF size) const;
    void drawBits(Scene& scene, const WireDiagram& diagram) const;
    /// An index into Geometry::comparators.
    std::optional<std::size_t> comparatorAtCursor(const Geometry& geometry) const;
    void pointAt(QPointF point);
    void activate(bool reversed);

    Network network_;
    std::optional<Verdict> verdict_;
    bool oneBased_ = false;
    ThemeKind theme_ = ThemeKind::Light;
    Spot cursor_;
    bool cursorShown_ = false;
    /// The wire that a new comparator starts on.
    std::optional<u32> anchor_;
};

} // namespace sortscope
