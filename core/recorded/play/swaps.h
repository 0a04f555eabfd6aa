#pragma once

#include "core/recorded/play/namer.h"

namespace sortscope {

/// What a thread's loads, comparisons and stores add up to.
enum class Deed : u8 {
    Nothing,
    /// A comparison of two elements.
    Compares,
    /// One of two cells of one array, after which both keep their elements.
    Keeps,
    /// One that is told at the swap that follows it.
    LeadsToSwap,
    /// The first of two crossed stores, with or without such a comparison before it.
    SwapsCompared,
    Swaps,
};

/// By access.
std::vector<Deed> findDeeds(const Capture& capture, const KeyNamer& namer, const KeyTrail& trail, Range passes);

} // namespace sortscope
