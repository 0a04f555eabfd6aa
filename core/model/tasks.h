#pragma once

#include "core/base/ints.h"

#include <string>
#include <vector>

namespace sortscope {

struct Task {
    Range range;
    /// An index into TaskTree::tasks, or `none` for a root.
    u32 parent = none;
    /// An index into TaskTree::queues.
    u32 queue = 0;
};

/// The tasks of one depth that go to the same sorter.
struct TaskQueue {
    u32 depth = 0;
    /// "partition", "network", "odd-even", "selection sort", "merge".
    std::string sorter;
    /// The pass after which its tasks exist, and the passes that work on them.
    u32 queuedBy = 0;
    Range passes;
    /// All its tasks, and those in view that were left out as too narrow.
    u32 total = 0;
    u32 folded = 0;
};

/// The launch tree that dynamic parallelism would make, over the whole run. Parents come before their children.
struct TaskTree {
    std::vector<TaskQueue> queues;
    std::vector<Task> tasks;
};

} // namespace sortscope
