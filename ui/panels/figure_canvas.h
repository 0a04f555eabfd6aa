#pragma once

#include "ui/export/figures.h"

#include <QWidget>

namespace sortscope {

class Workspace;

/// The totals or the metrics in a presented lecture, drawn as on its slides.
class FigureCanvas : public QWidget {
public:
    explicit FigureCanvas(Workspace& workspace);

    Scene scene() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Workspace& workspace_;
};

} // namespace sortscope
