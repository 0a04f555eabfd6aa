#pragma once

#include "core/base/progress.h"
#include "core/run/metrics.h"
#include "core/run/tasks.h"
#include "core/trace/frame.h"

namespace sortscope {

inline constexpr u64 defaultMemoryBudget = u64{1} << 30;

/// Which blocks Run::frame runs again with the recording probe.
enum class Recording : u8 {
    Off,
    /// Those that touch the viewport, if it shows elements.
    InView,
    /// As InView, and for a summary the block at the viewport's start.
    AtLeastOneBlock,
};

/// One input going through one algorithm on one backend. Any pass can be asked for in any order; going forwards is
/// cheapest. A Run belongs to one thread at a time, and what it returns may go to any.
///
/// Every call may throw DeviceError or SystemError, and Cancelled through its Progress.
class Run {
public:
    /// `memoryBudget` bounds the checkpoints; 0 suits a caller that only goes forwards. Throws InputError for a spec
    /// that cannot run. A recursive sort runs once here, since its passes depend on the data.
    Run(RunSpec spec, std::shared_ptr<Backend> backend, u64 memoryBudget = defaultMemoryBudget,
        const Progress& progress = {});
    Run(Run&&) noexcept;
    Run& operator=(Run&&) noexcept;
    ~Run();

    const std::shared_ptr<const Outline>& outline() const;

    /// Lets runs share a budget as they come and go. What has been measured stays.
    void setMemoryBudget(u64 memoryBudget);

    /// The array as it stands after a pass, with its chunks.
    Row row(u32 pass, const Viewport& viewport = Viewport::everything(), const Progress& progress = {});

    /// Both sides of a pass, its hidden state and what its threads did. It starts from the pass before, as
    /// comparators() does: a caller without checkpoints asks for those first, and for the pass's row last.
    Frame frame(u32 pass, const Viewport& viewport, Recording recording = Recording::InView,
                const Progress& progress = {});

    /// The origins in sorted order, without the padding.
    std::vector<u32> result(const Progress& progress = {});

    /// The order-preserving codes that the kernels hold after a pass, for checks that keys stay with their origins.
    std::vector<u64> codes(u32 pass, const Progress& progress = {});

    /// All the Comparator events of a pass, at any n, with indices into the array. Each wire's are in order.
    std::vector<Event> comparators(u32 pass, const Progress& progress = {});

    /// The index of an element after a pass.
    u32 locate(u32 pass, u32 origin, const Progress& progress = {});

    /// Empty unless AlgorithmInfo::hasTasks.
    TaskTree tasks(const Viewport& viewport);

    /// What has been measured so far, one entry for each pass. A pass is timed whenever it runs.
    const std::vector<PassMetrics>& metrics() const;

    /// Times and counts the passes up to `lastPass` that still lack it, leaving checkpoints on the way. It is meant for
    /// idle time: when cancelled it keeps what it has, and the next call goes on from there.
    void measure(u32 lastPass = none, const Progress& progress = {});

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace sortscope
