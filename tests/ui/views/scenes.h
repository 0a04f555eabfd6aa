#pragma once

#include "core/sorts/engine/built_in_run.h"
#include "ui/views/view.h"

namespace sortscope::test {

BuiltInRun runOf(const std::string& algorithm, Dataset data, Settings settings = {}, bool descending = false);
BuiltInRun runOf(const std::string& algorithm, std::vector<std::int32_t> keys, Settings settings = {});

/// A view at the size of a slide.
Scene sceneOf(Run& run, ViewKind kind, const ViewState& state, ViewRequest request = {});

template <class Kind>
std::vector<Kind> shapesOf(const Scene& scene) {
    std::vector<Kind> found;
    for (const Shape& shape : scene.shapes)
        if (const auto* wanted = std::get_if<Kind>(&shape))
            found.push_back(*wanted);
    return found;
}

QStringList textsOf(const Scene& scene);

/// The share of pixels whose greys lie more than `tolerance` apart.
double shareThatDiffers(const QImage& a, const QImage& b, int tolerance = 48);

/// Describes the first shape that leaves the scene, or else the first two texts that overlap. Empty if there are none.
QString layoutFault(const Scene& scene, bool textsMayCross = false);

/// Describes the first two labels in a row that differ in size or leave no clear gap.
QString labelFault(const Scene& scene);

Cursor cursorAt(const Frame& frame, u32 event);

/// The first of those faults at a few cursors within the data's pass, also in mid-animation.
QString faultAtAnyCursor(const ViewData& data, ViewState state);

} // namespace sortscope::test
