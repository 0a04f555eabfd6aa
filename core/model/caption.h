#pragma once

#include "core/model/metrics.h"
#include "core/model/moment.h"

namespace sortscope {

struct Caption {
    /// "Pass 5 of 10: size 8, stride 2".
    std::string title;
    /// What is about to happen: "Each thread compares two keys 2 apart".
    std::string intent;
    /// What came of it: "3 of 8 swapped". May be empty. Predict mode holds it back.
    std::string outcome;

    /// Intent and outcome as one sentence.
    std::string sentence() const { return outcome.empty() ? intent + "." : intent + "; " + outcome + "."; }
};

Caption passCaption(const Outline& outline, u32 pass, const std::optional<Counts>& counts);

/// For a cursor at any grain. `counts` are those of its pass.
Caption captionAt(const Frame& frame, Cursor cursor, const std::optional<Counts>& counts);

} // namespace sortscope
