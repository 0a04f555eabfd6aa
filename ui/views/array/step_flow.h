#pragma once

#include "core/model/moment.h"

namespace sortscope {

/// What one block does to its tables, step by step: the diagram in which a textbook shows a scan or a reduction.
struct StepFlow {
    /// One row of one table: as the block found it, or as one step left it.
    struct Strip {
        u32 buffer = 0;
        u32 row = 0;
        /// `none` for what the block found.
        u32 step = none;
        Range columns;
        /// Empty until the cursor reaches its step.
        std::vector<u32> values;
        std::vector<bool> isWritten;
    };
    struct Cell {
        u32 strip = 0;
        u32 column = 0;

        auto operator<=>(const Cell&) const = default; // NOLINT(modernize-use-nullptr): clang-tidy 14 sees a 0
    };
    /// A thread loaded one cell, and then stored the other.
    struct Edge {
        Cell from;
        Cell to;
        bool isNew = false;
    };

    u32 block = 0;
    std::vector<Strip> strips;
    std::vector<Edge> edges;
    /// Those that threads touch at an event.
    std::vector<Cell> litCells;
    /// The most columns in a strip.
    u32 width = 0;
};

/// Empty unless the block writes some short table in several steps.
std::optional<StepFlow> traceSteps(const Frame& frame, const Moment& moment, u32 block);

} // namespace sortscope
