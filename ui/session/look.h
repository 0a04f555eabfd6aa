#pragma once

#include "ui/export/scene_views.h"
#include "ui/views/metric_series.h"

#include <QObject>

class QSettings;

namespace sortscope {

struct Preferences {
    static bool allowsTypeScale(double scale) { return scale > 0.75 && scale < 2.1; }

    ThemeKind theme = ThemeKind::Light;
    ViewKind mainView = ViewKind::Array;
    ViewKind secondView = ViewKind::Passes;
    bool showSecond = true;
    bool showPassList = true;
    bool showInspector = true;
    bool showLegend = true;
    bool showCosts = true;
    bool reducedMotion = false;
    bool sound = false;
    u32 warpSize = 32;
    double typeScale = 1;

    // The rest is not remembered.
    bool presenting = false;
    /// A presentation starts with the main picture alone, whatever the window showed.
    bool presentSecond = false;
    /// The second view's place is taken by the totals of a comparison.
    bool showTotals = false;
    /// While the second view is shown, it also takes the main picture's place.
    bool enlargeSecond = false;
    /// In a presentation of a lecture, Right and Left go through its scenes, as some clickers need.
    bool arrowsTurnScenes = true;
    /// What the metrics view plots.
    Metric metric = Metric::KernelTime;
    /// See ViewState::showTuned.
    bool showTuned = false;
    /// The view that was chosen last, which lessons and exports start from.
    ViewKind featuredView = ViewKind::Array;

    bool secondIsShown() const { return presenting ? presentSecond : showSecond; }
    bool secondIsAlone() const { return enlargeSecond && secondIsShown(); }
    void showSecondView(bool show) { (presenting ? presentSecond : showSecond) = show; }
    bool operator==(const Preferences&) const = default;
};

/// How the window looks, as one value that its parts follow.
class Look : public QObject {
    Q_OBJECT

public:
    const Preferences* operator->() const { return &preferences_; }
    const Preferences& operator*() const { return preferences_; }
    void change(const std::function<void(Preferences&)>& edit);
    void showView(ViewKind kind);

    const Theme& colors() const { return theme(preferences_.theme); }

    void restore(const QSettings& settings);
    void remember(QSettings& settings) const;

signals:
    void themeChanged();
    void changed();

private:
    Preferences preferences_;
};

} // namespace sortscope
