#pragma once

#include "ui/scene/painter.h"
#include "ui/views/view.h"

#include <QImage>
#include <QPainter>

namespace sortscope {

inline constexpr QSize fullHd = {1920, 1080};

/// Builds and paints one picture as the window does, into an image that lasts.
class Screen {
public:
    void paint(const ViewData& data, double phase) {
        ViewState state;
        state.cursor.pass = data.request.pass;
        state.phase = phase;
        QPainter painter(&image_);
        paintScene(painter, buildScene(data, state));
    }

    void gather(Run& run, u32 pass) { shown_ = gatherView(run, {.pass = pass, .size = fullHd}, shown_.get()); }

    void show(Run& run, u32 pass) {
        gather(run, pass);
        paint(*shown_, 1);
    }

private:
    QImage image_{fullHd, QImage::Format_RGB32};
    std::shared_ptr<const ViewData> shown_;
};

} // namespace sortscope
