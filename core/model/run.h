#pragma once

#include "core/base/progress.h"
#include "core/model/frame.h"
#include "core/model/metrics.h"
#include "core/model/tasks.h"

namespace sortscope {

/// For the checkpoints of a job that goes through a run once, and looks back only a little.
inline constexpr u64 defaultMemoryBudget = u64{1} << 30;
/// For a run in which the user seeks: only the spare memory limits it.
inline constexpr u64 automaticMemoryBudget = ~u64{0};
/// A run keeps what it has shown of about this many passes, so that they come back at once.
inline constexpr u32 mostPreparedPasses = 1024;

/// Which blocks' events Run::frame gives, in a run that can step.
enum class Logging : u8 {
    Off,
    /// Those that touch the viewport, if it shows elements.
    InView,
    /// As InView, and for a summary the block at the viewport's start.
    AtLeastOneBlock,
};

/// One input going through one sort: a BuiltInRun or a RecordedRun. Any pass can be asked for in any order; going
/// forwards is cheapest. A Run belongs to one thread at a time, and what it returns may go to any.
///
/// Every call may throw DeviceError or SystemError, and Cancelled through its Progress.
class Run {
public:
    virtual ~Run() = default;

    virtual const std::shared_ptr<const Outline>& outline() const = 0;

    /// The array as it stands after a pass, with its chunks.
    virtual Row row(u32 pass, const Viewport& viewport = Viewport::everything(), const Progress& progress = {}) = 0;

    /// Both sides of a pass, its hidden state and what its threads did. It starts from the pass before, as
    /// comparators() does: a caller without checkpoints asks for those first, and for the pass's row last.
    virtual Frame frame(u32 pass, const Viewport& viewport, Logging logging = Logging::InView,
                        const Progress& progress = {}) = 0;

    /// The index of an element after a pass, or `none` if it is lost.
    virtual u32 locate(u32 pass, u32 origin, const Progress& progress = {}) = 0;

    /// What has been measured so far, one entry for each pass.
    virtual const std::vector<PassMetrics>& metrics() const = 0;

    // A run that lacks the ability leaves the rest as they are.

    /// All the Comparator events of a pass, at any n, with indices into the array. Each wire's are in order.
    virtual std::vector<Event> comparators(u32 /*pass*/, const Progress& /*progress*/ = {}) { return {}; }

    virtual TaskTree tasks(const Viewport& /*viewport*/) { return {}; }

    /// Times and counts the passes up to `lastPass` that still lack it, leaving checkpoints on the way. It is meant for
    /// idle time: when cancelled it keeps what it has, and the next call goes on from there.
    virtual void measure(u32 /*lastPass*/ = none, const Progress& /*progress*/ = {}) {}

    /// The same for one pass. It may leave those before it.
    virtual void measurePass(u32 pass, const Progress& progress = {}) { measure(pass, progress); }

    /// Lets runs share a budget for checkpoints as they come and go. What has been measured stays.
    virtual void setMemoryBudget(u64 /*memoryBudget*/) {}

    /// The first n elements after the last pass.
    std::vector<u32> result(const Progress& progress = {}) {
        return row(outline()->lastPass(), {{0, outline()->n}, none, 0, 0}, progress).values;
    }
};

struct ProgramRecording;

/// Opens a run as often as asked, since each thread needs one of its own. A value that may cross threads.
struct RunOpener {
    /// See Outline::spec.
    RunSpec spec;
    std::function<std::unique_ptr<Run>(const std::shared_ptr<Backend>&, u64 memoryBudget, const Progress&)> open;
    /// The run that it is to be seen beside, if any.
    std::shared_ptr<const RunOpener> reference;
    /// For a run of a user's program: what it is made from, which a lesson saves. See programRun().
    std::shared_ptr<const ProgramRecording> program;
};

} // namespace sortscope
