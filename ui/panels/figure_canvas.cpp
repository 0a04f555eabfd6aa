#include "ui/panels/figure_canvas.h"

#include "ui/chrome/widgets.h"
#include "ui/export/stage.h"
#include "ui/export/totals.h"
#include "ui/scene/painter.h"
#include "ui/session/lesson_scene.h"
#include "ui/session/workspace.h"

#include <QPainter>

namespace sortscope {

FigureCanvas::FigureCanvas(Workspace& workspace) : workspace_(workspace) {
    named(this, "figures", tr("Totals or metrics"));
    const auto repaint = [this] { update(); };
    connect(&workspace.session, &Session::metricsChanged, this, repaint);
    connect(&workspace.session, &Session::dataChanged, this, repaint);
    connect(&workspace.player, &Player::moved, this, repaint);
    connect(&workspace.look, &Look::changed, this, repaint);
    connect(&workspace.notebook, &Notebook::changed, this, repaint);
}

Scene FigureCanvas::scene() const {
    const Preferences& preferences = *workspace_.look;
    const FigureLook look{size(),
                          preferences.typeScale * presentedTextScale(window()->height(), !preferences.secondIsAlone()),
                          preferences.theme};
    const std::vector<RunFigures> runs = figuresOnScreen(workspace_);
    return preferences.showTotals && runs.size() == 2
               ? totalsPicture(totalsOf(runs.front(), runs.back()), look)
               : metricPicture(runs, preferences.metric, workspace_.mainPass(), look);
}

void FigureCanvas::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paintScene(painter, scene());
}

} // namespace sortscope
