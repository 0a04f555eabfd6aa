#pragma once

#include "core/model/outline.h"

#include <QSlider>

namespace sortscope {

class Workspace;

/// The run from end to end, with a tick for each launch in its kernel's colour and height. Dragging seeks.
class Scrubber : public QSlider {
    Q_OBJECT

public:
    explicit Scrubber(Workspace& workspace);

    QSize sizeHint() const override { return {300, 32}; }
    QSize minimumSizeHint() const override { return {100, 32}; }
    /// Where the end of a pass lies.
    double xOf(double pass) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent*) override {}

private:
    u32 passAt(double x) const;
    /// In passes, with the share of the change on screen that has played.
    double position() const;
    void paintTicks(QPainter& painter, double knob) const;

    Workspace& workspace_;
    std::shared_ptr<const Outline> outline_;
    std::vector<u8> kernels_;
};

} // namespace sortscope
