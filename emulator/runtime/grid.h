#pragma once

#include "emulator/runtime/machine.h"

#include <functional>

namespace sortscope::emulated {

/// Runs the blocks of one launch. The same program and order always give the same run.
class Grid {
public:
    explicit Grid(const Launch& launch);
    Grid(const Grid&) = delete;
    Grid& operator=(const Grid&) = delete;
    ~Grid();

    /// `runChildren` is called whenever a thread waits for the kernels that the grid has launched.
    void run(const std::function<void()>& runChildren);

private:
    void activate();
    void startBlock();
    void enter(Block& block);
    /// Runs a block up to its next barrier. Returns whether anything happened.
    bool advance(Block& block);
    void gatherAtBarrier(Block& block);
    void passBarrier(Block& block, AccessKind kind);
    bool passGridBarrier();
    /// Makes the lanes of one set ready, in all blocks. Returns whether there were any.
    bool wake(u32 Warp::*lanes);
    bool breakMeetings();
    [[noreturn]] void stopAsEndless();

    const Launch& launch_;
    std::vector<Array*> sharedArrays_;
    u32 blockCount_ = 0;
    u32 threadCount_ = 0;
    u32 started_ = 0;
    std::vector<std::unique_ptr<Block>> resident_;
    std::vector<std::unique_ptr<Block>> spare_;
};

} // namespace sortscope::emulated
