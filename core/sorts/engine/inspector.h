#pragma once

#include "core/sorts/engine/timeline.h"

namespace sortscope {

/// Reads snapshots back, at a cost that follows what is asked for and not the size of the array.
class Inspector {
public:
    Inspector(Program& program, u32 n) : program_(program), n_(n) {}

    /// The viewport's part of an array, as elements or as a summary, without chunks.
    Row arrayRow(const Snapshot& snapshot, BufferId array, const Viewport& viewport);
    /// Some columns of a table whose pass has run.
    Row tableRow(BufferId table, Range columns);

    std::vector<u32> origins(const Snapshot& snapshot, BufferId array, Range range);
    std::vector<u64> codes(const Snapshot& snapshot, BufferId array);

    struct Survey {
        u64 descents = 0;
        /// Of the sought element.
        u32 index = none;
    };
    Survey survey(const Snapshot& snapshot, BufferId array, u32 soughtOrigin);

private:
    template <class Code>
    Summary summarise(const Snapshot& snapshot, BufferId array, Range range, const Viewport& viewport);
    template <class Code>
    Survey surveyAs(const Snapshot& snapshot, BufferId array, u32 soughtOrigin);
    bool isWide() const;
    u32 blockThreads() const;

    Program& program_;
    u32 n_;
    Allocation results_;
};

} // namespace sortscope
