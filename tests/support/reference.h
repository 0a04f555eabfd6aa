#pragma once

#include "core/sorts/engine/built_in_run.h"
#include "core/sorts/plan/algorithm_info.h"

#include <QString>

namespace sortscope::test {

template <class Key>
std::shared_ptr<const Dataset> keysOf(std::vector<Key> keys) {
    return std::make_shared<Dataset>(Dataset{std::move(keys), {}, "test keys"});
}

/// A generated input with the type's awkward values sprinkled in: its extremes, zeros of both signs, infinities, NaNs.
std::shared_ptr<const Dataset> awkwardKeys(std::string_view shape, u32 n, KeyType type, u64 seed = 1);

/// Whether key a strictly precedes key b, worked out from the keys themselves and not from their codes.
bool precedes(const Dataset& data, u32 a, u32 b, bool descending);

/// std::stable_sort of the origins, each run of `segment` on its own.
std::vector<u32> stableOrder(const Dataset& data, bool descending, u32 segment = none);

/// What is wrong with the run's result, or nothing: its order, its origins, their keys, and stability where claimed.
QString resultFault(BuiltInRun& run);

/// "merge int32 n=5 descending tile=4", for failure messages.
QString describeSpec(const RunSpec& spec);

/// Each value of each setting that takes words, on its own.
std::vector<Settings> everyChoice(const AlgorithmInfo& algorithm);

/// Random values for all of an algorithm's settings that it accepts for this input.
Settings randomSettings(RunSpec spec, u64 seed);

/// radix-msd with `gather`, on keys that give it short, long and empty pieces, and each of its ways to end.
std::vector<RunSpec> gatheringSpecs(u32 n, Settings settings);

} // namespace sortscope::test
