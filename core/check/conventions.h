#pragma once

#include "core/check/way.h"

// All that the check knows about particular algorithms.

namespace sortscope {

using WaySink = std::function<void(Way)>;

/// How far a correct program may depart from every known way, and be held only to invariants.
enum class Freedom : u8 {
    None,
    /// Atomics fill its buckets in any order.
    OrderInBuckets,
    /// It may choose any pivot, and partition by any scheme.
    Partitions,
};

struct Conventions {
    /// Gives the other valid ways to write the sort. One without a name is the run's own, played on the host.
    void (*otherWays)(const Outline&, const Observation&, const WaySink&) = nullptr;
    Freedom freedom = Freedom::None;
    /// Its passes depend on every bit of a key, and not only on the order of the keys.
    bool readsBits = false;
};

Conventions conventionsOf(const Outline& outline);

/// The length of the runs that must end up sorted.
u32 sortedLength(const Outline& outline);

/// Whether another value of the setting is another way to do the same task, and not another task.
bool mayDiffer(const SettingInfo& setting);

} // namespace sortscope
