#pragma once

#include "core/model/moment.h"

namespace sortscope {

/// Neighbouring columns of the array that one block, or one thread of it, works on alone.
struct OwnedStretch {
    Range columns;
    u32 block = 0;
    u32 thread = none;
    /// At a tick or an event: the thread does something in it.
    bool isBusy = false;
};

struct Owners {
    std::vector<OwnedStretch> blocks;
    std::vector<OwnedStretch> threads;
};

/// A merge's cells belong to the thread that writes them, and any other's to the thread that reads them. Inside a pass
/// only the current step counts. A summary has no threads.
Owners findOwners(const Frame& frame, const Moment& moment);

/// What the marks need above the plot, in a picture this high. It is the same for every pass of a run.
double ownerBandHeight(const Outline& outline, double height, bool isSummary);

struct ArrayPicture;
void drawOwners(const ArrayPicture& picture);

} // namespace sortscope
