#pragma once

#include "core/course/network/verify.h"
#include "ui/session/look.h"
#include "ui/views/network/wire_diagram.h"

#include <QWidget>

namespace sortscope {

/// A wire diagram in which two clicks add a comparator and one removes it. The arrow keys and Space do the same.
class WireEditor : public QWidget {
    Q_OBJECT

public:
    explicit WireEditor(const Look& look);

    /// Forgets the verdict.
    void setNetwork(Network network, bool oneBased);
    /// Marks the comparators that never swap, or puts the failing input on the wires.
    void setVerdict(Verdict verdict);

    WireDiagram diagram() const { return currentGeometry().diagram; }

signals:
    /// The comparators that the user wants, in order.
    void edited(const std::vector<sortscope::WirePair>& sequence);

protected:
    void paintEvent(QPaintEvent* event) override;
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

    Geometry draw(Scene& scene) const;
    Geometry currentGeometry() const;
    Scene build() const;
    void drawBits(Scene& scene, const WireDiagram& diagram) const;
    /// An index into Geometry::comparators.
    std::optional<std::size_t> comparatorAtCursor(const Geometry& geometry) const;
    void pointAt(QPointF point);
    void activate(bool reversed);

    const Look& look_;
    Network network_;
    std::optional<Verdict> verdict_;
    bool oneBased_ = false;
    Spot cursor_;
    bool cursorShown_ = false;
    /// The wire that a new comparator starts on.
    std::optional<u32> anchor_;
};

} // namespace sortscope
