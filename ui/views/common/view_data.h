#pragma once

#include "core/model/moment.h"
#include "core/model/run.h"
#include "ui/scene/scene.h"
#include "ui/scene/theme.h"

namespace sortscope {

enum class ViewKind : u8 { Array, Cells, Dots, Passes, Network, Tasks, Threads, Metrics, Source, Schedule };

/// All that decides which data a view needs from the run.
struct ViewRequest {
    ViewKind kind = ViewKind::Array;
    u32 pass = 0;
    /// The zoom. Clamped to the array.
    Range range = {0, none};
    /// In device-independent pixels.
    QSizeF size;
    /// The origin of the element that the user follows, or `none`.
    u32 selected = none;
    /// Multiplies the type size: 1 in the window, more when presenting.
    double textScale = 1;
    /// The caller counts the passes in idle time and hands on the metrics, so a view need not wait for them.
    bool countsLater = false;

    bool operator==(const ViewRequest&) const = default;
};

/// The part of a zoom that lies in the array, or all of the array if none does.
Range visibleRange(Range zoom, const Outline& outline);

class KeyLabels;
class ViewContent;

/// The run that a view's own is compared with, for a view that puts both on one scale.
struct OtherRun {
    std::shared_ptr<const Outline> outline;
    std::vector<PassMetrics> metrics;
    /// Those that it plays while the view's own run plays its pass.
    Range passes;
    /// False if it has a picture of its own.
    bool isDrawn = false;
};

/// What a view draws from. Immutable, so it may cross threads.
struct ViewData {
    ViewRequest request;
    std::shared_ptr<const Outline> outline;
    /// The request's pass, for the views that show one.
    std::shared_ptr<const Frame> frame;
    std::vector<PassMetrics> metrics;
    /// Set where the times in `metrics` are not this run's, but those that a lesson recorded.
    std::optional<BackendInfo> recordedOn;
    std::optional<OtherRun> other;
    std::shared_ptr<const KeyLabels> labels;
    /// What only this kind of view needs.
    std::shared_ptr<const ViewContent> content;
};

/// A change is animated in three stages as its phase goes from 0 to 1: pair, compare, move.
inline constexpr double pairsShownPhase = 0.2;
inline constexpr double verdictsShownPhase = 0.4;

/// What may change from one picture to the next without the backend.
struct ViewState {
    Cursor cursor;
    double phase = 1;
    ThemeKind theme = ThemeKind::Light;
    /// The title and the caption, above the picture.
    bool showCaption = true;
    bool showLegend = true;
    /// 32, or 4 or 8 for teaching.
    u32 warpSize = 32;
    /// The source view shows the tuned kernel, and not its plain listing.
    bool showTuned = false;
    /// For predicting: leaves out the results of the passes after the cursor.
    bool hideFuture = false;
    /// Lines or rows away from where the view would scroll by itself: see Scene::leastScroll.
    int scroll = 0;
};

} // namespace sortscope
