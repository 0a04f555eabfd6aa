#pragma once

#include "core/course/quiz/question.h"
#include "core/keys/dice.h"

// The questions on how the GPU does a pass. Each fills in a question that has its run and pass, and returns whether it
// suits them.

namespace sortscope {

bool askHistogram(Question& question, Run& run, const Dice& dice);
bool askScan(Question& question, Run& run);
bool askSectors(Question& question, Run& run, const Dice& dice);
bool askBanks(Question& question, Run& run, const Dice& dice);
bool askWorkAndSpan(Question& question, Run& run);
/// It goes with pass 1, and is about another input, since the run's own passes can be counted on the screen or sheet.
bool askLaunches(Question& question, const Dice& dice);

} // namespace sortscope
