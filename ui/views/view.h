#pragma once

#include "core/run/run.h"
#include "core/trace/moment.h"

#include <QSizeF>

class QPainter;

namespace sortscope {

enum class ViewKind : u8 { Array, Cells, Dots, Passes, Network, Tasks, Threads, Metrics, Source };

struct ViewInfo {
    ViewKind kind;
    /// As in `--view`.
    std::string_view name;
    std::string_view title;
};

std::span<const ViewInfo> views();
/// Throws InputError, listing the names.
ViewKind parseView(std::string_view name);
bool viewApplies(ViewKind kind, const AlgorithmInfo& algorithm);

enum class ThemeKind : u8 { Light, Dark, Print };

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

    bool operator==(const ViewRequest&) const = default;
};

/// What a view draws from. Immutable, so it may cross threads.
struct ViewData {
    ViewRequest request;
    std::shared_ptr<const Outline> outline;
    /// The request's pass, for the views that show one.
    std::shared_ptr<const Frame> frame;
    std::vector<PassMetrics> metrics;
};

/// Runs on the thread that owns the Run. `previous`, the same view's last data from the same run, saves work.
std::shared_ptr<const ViewData> gatherView(Run& run, const ViewRequest& request, const ViewData* previous = nullptr,
                                           const Progress& progress = {});

/// A change plays in three beats as its phase goes from 0 to 1: the pairs or runs appear, then the verdicts, and then
/// the elements move.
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
};

} // namespace sortscope
