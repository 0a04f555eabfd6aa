#pragma once

#include "core/model/outline.h"
#include "core/sorts/plan/algorithm.h"

namespace sortscope {

std::span<const Algorithm> algorithms();

/// Throws InputError, listing the names.
const Algorithm& findAlgorithm(std::string_view name);

inline const Algorithm& algorithmOf(const Outline& outline) {
    return findAlgorithm(outline.spec.algorithm);
}

inline Settings resolveSettings(const RunSpec& spec) {
    return findAlgorithm(spec.algorithm).resolveSettings(spec);
}

} // namespace sortscope
