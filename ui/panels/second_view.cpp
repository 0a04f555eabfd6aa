#include "ui/panels/second_view.h"

#include "ui/chrome/actions.h"
#include "ui/chrome/widgets.h"
#include "ui/metrics/metrics_panel.h"
#include "ui/panels/canvas.h"
#include "ui/panels/counters.h"
#include "ui/panels/figure_canvas.h"
#include "ui/session/workspace.h"

#include <QAction>
#include <QStackedWidget>
#include <QTabBar>

namespace sortscope {
namespace {

class SecondView : public QWidget {
public:
    SecondView(Workspace& workspace, const Actions& actions, Canvas* canvas)
        : workspace_(workspace), tabs_(new QTabBar), pages_(new QStackedWidget), canvas_(canvas),
          totals_(makeComparisonTotals(workspace)),
          totalsPage_(scrolling(columnWidget({totals_, nullptr}, {16, 10, 16, 4}))), warpPicker_(new QWidget),
          sweepButton_(actionButton(actions[Act::Sweep], true)),
          tunedButton_(actionButton(actions[Act::TunedKernel], true)),
          editButton_(actionButton(actions[Act::EditKernel], true)) {
        setRole(this, "paper");
        tabs_->setAccessibleName(tr("Second view"));
        tabs_->setFocusPolicy(Qt::TabFocus);
        tabs_->setExpanding(false);
        tabs_->setMinimumHeight(32);
        row(warpPicker_,
            {plainLabel(tr("Warp"), "hint"), actionButton(actions[Act::Warp4], true),
             actionButton(actions[Act::Warp8], true), actionButton(actions[Act::Warp32], true)},
            {}, 2);
        pages_->addWidget(canvas_);
        pages_->addWidget(totalsPage_);
        pages_->addWidget(figures_ = new FigureCanvas(workspace));
        column(
            this,
            {rowWidget({tabs_, nullptr, warpPicker_, sweepButton_, editButton_, tunedButton_}, {7, 2, 8, 0}), pages_},
            {}, 0)
            ->setStretch(1, 1);

        connect(tabs_, &QTabBar::currentChanged, this, &SecondView::choose);
        connect(&workspace.look, &Look::changed, this, &SecondView::refresh);
        connect(&workspace.session, &Session::opened, this, &SecondView::refresh);
        connect(&workspace.player, &Player::predictingChanged, this, &SecondView::refresh);
        connect(&workspace.notebook, &Notebook::changed, this, &SecondView::refresh);
        connect(actions[Act::ScrollUp], &QAction::triggered, this, [this] { canvas_->scrollBy(-3); });
        connect(actions[Act::ScrollDown], &QAction::triggered, this, [this] { canvas_->scrollBy(3); });
        refresh();
    }

protected:
    /// A presentation's type follows the size of the screen, which the window reaches only after a while.
    void resizeEvent(QResizeEvent*) override { refresh(); }

private:
    void refresh() {
        Look& look = workspace_.look;
        const auto& outline = workspace_.session.outline();
        const auto applies = [&](ViewKind kind) { return !outline || viewApplies(kind, *outline); };
        if (!applies(look->secondView) && !workspace_.session.isOpening()) {
            // A program without keys has no passes to draw, but it has its source.
            const ViewKind other = applies(ViewKind::Passes) ? ViewKind::Passes : ViewKind::Source;
            look.change([other](Preferences& preferences) { preferences.secondView = other; });
            return;
        }
        const bool comparing = workspace_.session.outline(Pane::Rival) && RunKeeper::isCounted(*outline);
        const bool totals = comparing && look->showTotals;
        QList<QVariant> wanted;
        for (const ViewInfo& view : views()) {
            if (!isMainView(view.kind) && applies(view.kind))
                wanted << static_cast<int>(view.kind);
        }
        if (comparing)
            wanted << QVariant();
        showTabs(wanted, totals ? QVariant() : static_cast<int>(look->secondView));

        const bool charts = !totals && look->secondView == ViewKind::Metrics;
        totals_->setTypeSize(
            qRound(look->typeScale *
                   (look->presenting ? std::max(14, window()->height() / (look->secondIsAlone() ? 28 : 40)) : 14)));
        const bool isSlide = look->presenting && workspace_.notebook.isLecture() && !workspace_.player.hidesFuture();
        pages_->setCurrentWidget(isSlide && (totals || charts) ? figures_
                                 : totals                      ? totalsPage_
                                 : charts                      ? metrics()
                                                               : canvas_);
        warpPicker_->setVisible(!totals && !look->presenting &&
                                (look->secondView == ViewKind::Threads || look->secondView == ViewKind::Schedule));
        sweepButton_->setVisible(charts && !look->presenting);
        const bool source = !totals && look->secondView == ViewKind::Source && !look->presenting;
        editButton_->setVisible(source);
        tunedButton_->setVisible(source && !(outline && outline->program));
        tabs_->parentWidget()->setHidden(look->presenting);
    }

    /// Each is a ViewKind, or empty for the totals.
    void showTabs(const QList<QVariant>& kinds, const QVariant& current) {
        const QSignalBlocker quiet(tabs_);
        while (tabs_->count() > kinds.size())
            tabs_->removeTab(tabs_->count() - 1);
        for (int tab = 0; tab < kinds.size(); ++tab) {
            if (tab == tabs_->count())
                tabs_->addTab({});
            tabs_->setTabText(tab, kinds[tab].isValid() ? qs(viewInfo(static_cast<ViewKind>(kinds[tab].toInt())).title)
                                                        : tr("Totals"));
            tabs_->setTabData(tab, kinds[tab]);
        }
        tabs_->setCurrentIndex(static_cast<int>(kinds.indexOf(current)));
    }

    void choose(int tab) {
        if (const QVariant kind = tabs_->tabData(tab); kind.isValid())
            workspace_.look.showView(static_cast<ViewKind>(kind.toInt()));
        else
            workspace_.look.change([](Preferences& look) { look.showTotals = true; });
    }

    /// Charts are slow to make, so this waits until they are wanted.
    QWidget* metrics() {
        if (!metrics_)
            pages_->addWidget(metrics_ = makeMetricsPanel(workspace_));
        return metrics_;
    }

    Workspace& workspace_;
    QTabBar* tabs_;
    QStackedWidget* pages_;
    Canvas* canvas_;
    FactTable* totals_;
    QWidget* totalsPage_;
    QWidget* warpPicker_;
    QWidget* sweepButton_;
    QWidget* tunedButton_;
    QWidget* editButton_;
    QWidget* figures_ = nullptr;
    QWidget* metrics_ = nullptr;
};

} // namespace

QWidget* makeSecondView(Workspace& workspace, const Actions& actions, Canvas* canvas) {
    return new SecondView(workspace, actions, canvas);
}

} // namespace sortscope
