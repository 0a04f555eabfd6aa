#pragma once

#include "ui/session/player.h"
#include "ui/views/view.h"

#include <QTimer>
#include <QWidget>

namespace sortscope {

class Workspace;

/// Shows one pane's view at the shared cursor, and turns the mouse into zooms, pans, seeks and selections.
class Canvas : public QWidget {
    Q_OBJECT

public:
    Canvas(Workspace& workspace, Pane pane);

    /// What is on screen, or null before the first picture.
    const Scene* scene() const;
    ViewState state() const;
    void scrollBy(int lines);
    /// For when the second view has the main picture's place. That one then goes on following the cursor unseen, since
    /// the player steps through its frame.
    void setSecondAlone(bool isAlone);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent*) override { publishShape(); }
    void showEvent(QShowEvent*) override { publishShape(); }
    void hideEvent(QHideEvent*) override { publishShape(); }
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Drag {
        QPointF start;
        Range range;
        bool moved = false;
    };

    ViewKind kind() const;
    bool isAlone() const { return pane_ == Pane::Second && secondIsAlone_; }
    double textScale() const;
    void publishShape();
    void follow();
    void invalidate();
    void setBehind(bool behind);
    void paintVeil(QPainter& painter) const;
    void zoomAt(QPointF point, double factor);
    void click(QPointF point);

    Workspace& workspace_;
    Pane pane_;
    bool secondIsAlone_ = false;
    std::shared_ptr<const ViewData> data_;
    Playhead head_;
    int scroll_ = 0;
    int wheelRest_ = 0;
    std::optional<Drag> drag_;
    /// A view without a title still shows another pass than the cursor's. It says so once the grace has run out.
    bool behind_ = false;
    QTimer grace_;
    /// Built when it is first needed, so that changes between two paints cost nothing.
    mutable std::optional<Scene> scene_;
};

} // namespace sortscope
