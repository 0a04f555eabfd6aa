#pragma once

#include "core/model/run.h"

namespace sortscope {

/// Two runs side by side, with one cursor. The cursor counts the passes of the first, and the second shows the pass
/// that has come as far with the sort.
class Lineup {
public:
    /// For a run on its own.
    explicit Lineup(u32 lastPass = 0) : passes_(lastPass + 1) {}
    /// It counts the passes of both runs, if they are small.
    Lineup(Run& first, Run& second, const Progress& progress = {});

    /// The cursor's last pass. It lies beyond the first run's only where passes go by their number, as for a dump.
    static u32 lastPassOf(const Outline& first, const Outline& second);
    u32 lastPass() const { return static_cast<u32>(passes_.size()) - 1; }

    /// The second run's pass at a pass of the cursor.
    u32 second(u32 pass) const { return passes_[lesser(pass, lastPass())]; }
    /// Those that the second run plays in a pass of the cursor. None, while it waits for the first.
    Range playedBySecond(u32 pass) const { return {second(greater(pass, 1) - 1) + 1, second(pass) + 1}; }

private:
    std::vector<u32> passes_;
};

} // namespace sortscope
