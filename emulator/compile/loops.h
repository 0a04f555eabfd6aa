#pragma once

#include "emulator/compile/module.h"

#include <set>

namespace sortscope::emulated {

struct Loop {
    LLVMBasicBlockRef head = nullptr;
    /// The blocks that jump back to the head, and all blocks from the head to them.
    std::set<LLVMBasicBlockRef> latches;
    std::set<LLVMBasicBlockRef> body;
};

std::vector<Loop> loopsOf(Value function);

/// Whether it stores nothing but locals, and passes no barrier of its block.
bool onlyWaits(const Loop& loop);

/// Lets each barrier in the loops say in which round of them a thread has come to it.
void countRounds(const Module& module, const std::vector<Loop>& loops);

/// Makes the loop tell the emulator each time round, and whether anything has changed since the last.
void watchLoop(const Module& module, const Loop& loop, u32 site);

} // namespace sortscope::emulated
