#pragma once

#include "ui/views/common/view_data.h"

namespace sortscope {

struct ViewInfo {
    ViewKind kind;
    /// As in `--view`.
    std::string_view name;
    std::string_view title;
};

std::span<const ViewInfo> views();
const ViewInfo& viewInfo(ViewKind kind);
/// Throws InputError, listing the names.
ViewKind parseView(std::string_view name);
bool viewApplies(ViewKind kind, const Outline& outline);

/// Runs on the thread that owns the Run. `previous`, the same view's last data from the same run, saves work.
std::shared_ptr<const ViewData> gatherView(Run& run, const ViewRequest& request, const ViewData* previous = nullptr,
                                           const Progress& progress = {});

/// Whether the view puts two runs on one scale.
inline bool viewCompares(ViewKind kind) {
    return kind == ViewKind::Schedule;
}
/// For such a view, adds the run that it is compared with: see OtherRun. Any other view's data stays as it is.
std::shared_ptr<const ViewData> besideRun(std::shared_ptr<const ViewData> data, Run& other, Range passes, bool isDrawn,
                                          const Progress& progress = {});

/// Cheap enough for every frame of an animation, on any thread. `state.cursor.pass` is taken to be the request's.
Scene buildScene(const ViewData& data, const ViewState& state);

} // namespace sortscope
