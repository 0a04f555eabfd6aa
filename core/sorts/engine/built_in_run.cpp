#include "core/sorts/engine/built_in_run.h"

#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/frame_builder.h"
#include "core/sorts/engine/listing.h"

#include <algorithm>
#include <utility>

namespace sortscope {
namespace {

/// A task narrower than this many columns is counted, not listed.
constexpr u32 narrowestTask = 3;

u32 parentOf(Range child, const TaskTree& tree, const std::vector<Range>& tasksOfQueue, u32 depth) {
    for (u32 queue = 0; queue < tasksOfQueue.size(); ++queue) {
        if (tree.queues[queue].depth + 1 != depth)
            continue;
        const std::span tasks = std::span(tree.tasks).subspan(tasksOfQueue[queue].begin, tasksOfQueue[queue].size());
        const auto found =
            std::ranges::upper_bound(tasks, child.begin, {}, [](const Task& task) { return task.range.end; });
        if (found != tasks.end() && found->range.contains(child.begin))
            return static_cast<u32>(&*found - tree.tasks.data());
    }
    return none;
}

} // namespace

struct BuiltInRun::Parts {
    Parts(const Algorithm& algorithm, const RunSpec& spec, const Settings& settings, std::shared_ptr<Backend> backend,
          u64 memoryBudget, const Progress& progress)
        : program(algorithm.hostCode(spec, settings), std::move(backend), progress), timeline(program, memoryBudget),
          inspector(program, spec.data->size()), prober(program, timeline),
          frames(program, timeline, inspector, prober) {
        frames.setBudget(memoryBudget);
        Outline built;
        built.title = algorithm.titleFor(spec);
        built.can = {.step = true, .showWires = algorithm.isNetwork, .showTasks = algorithm.hasTasks, .rerun = true};
        built.source = listingSource(algorithm, spec, settings);
        built.settings = settings;
        built.backend = program.backend().info();
        built.n = spec.data->size();
        built.length = program.buffer(Program::inputBuffer).info.length;
        built.scale = program.encoding().keyScale();
        built.spec = spec;
        for (const ProgramBuffer& buffer : program.buffers()) {
            if (!buffer.info.isAside())
                built.arrays.push_back(buffer.info.name);
            built.hasSamples |= buffer.info.content == Content::Samples;
        }
        for (u32 pass = 0; pass < program.passCount(); ++pass) {
            built.passes.push_back(program.pass(pass).info);
            built.passes.back().runLength = program.pass(pass).chunks->runLength();
        }
        outline = std::make_shared<const Outline>(std::move(built));
        scheduleScale = ScheduleScale(*outline);
    }

    BufferId arrayAfter(u32 pass) const {
        if (pass > outline->lastPass())
            throw InputError("there is no pass " + std::to_string(pass) + ": the last is " +
                             std::to_string(outline->lastPass()));
        return program.pass(pass).array;
    }

    void measure(u32 pass, const Progress& progress);

    Program program;
    Timeline timeline;
    Inspector inspector;
    Prober prober;
    FrameBuilder frames;
    std::shared_ptr<const Outline> outline;
    ScheduleScale scheduleScale;
    /// All the passes before it have counts.
    u32 firstUncounted = 0;
    /// Where the element that was last sought stands, by pass.
    u32 locatedOrigin = none;
    std::map<u32, u32> locations;
};

BuiltInRun::BuiltInRun(const RunSpec& spec, std::shared_ptr<Backend> backend, u64 memoryBudget,
                       const Progress& progress)
    : BuiltInRun(findAlgorithm(spec.algorithm), spec, std::move(backend), memoryBudget, progress) {}

BuiltInRun::BuiltInRun(const Algorithm& algorithm, const RunSpec& spec, std::shared_ptr<Backend> backend,
                       u64 memoryBudget, const Progress& progress)
    : parts_(std::make_unique<Parts>(algorithm, spec, algorithm.resolveSettings(spec), std::move(backend), memoryBudget,
                                     progress)) {}

BuiltInRun::BuiltInRun(BuiltInRun&&) noexcept = default;
BuiltInRun& BuiltInRun::operator=(BuiltInRun&&) noexcept = default;
BuiltInRun::~BuiltInRun() = default;

RunOpener builtInRun(const RunSpec& spec) {
    return {spec, [spec](const std::shared_ptr<Backend>& backend, u64 memoryBudget, const Progress& progress) {
                return std::make_unique<BuiltInRun>(spec, backend, memoryBudget, progress);
            }};
}

const std::shared_ptr<const Outline>& BuiltInRun::outline() const {
    return parts_->outline;
}

void BuiltInRun::setMemoryBudget(u64 memoryBudget) {
    parts_->timeline.setBudget(memoryBudget);
    parts_->frames.setBudget(memoryBudget);
}

Row BuiltInRun::row(u32 pass, const Viewport& viewport, const Progress& progress) {
    return parts_->frames.row(pass, parts_->arrayAfter(pass), viewport, progress);
}

Frame BuiltInRun::frame(u32 pass, const Viewport& viewport, Logging logging, const Progress& progress) {
    parts_->arrayAfter(pass);
    return parts_->frames.frame(outline(), pass, viewport, logging, progress);
}

std::vector<u64> BuiltInRun::codes(u32 pass, const Progress& progress) {
    const BufferId array = parts_->arrayAfter(pass);
    return parts_->inspector.codes(parts_->timeline.view(pass, progress), array);
}

std::vector<Event> BuiltInRun::comparators(u32 pass, const Progress& progress) {
    parts_->arrayAfter(pass);
    const PassShape shape = outline()->passes[pass].shape;
    return shape == PassShape::Layer || shape == PassShape::Layers ? parts_->prober.comparators(pass, progress)
                                                                   : std::vector<Event>();
}

u32 BuiltInRun::locate(u32 pass, u32 origin, const Progress& progress) {
    const BufferId array = parts_->arrayAfter(pass);
    if (std::exchange(parts_->locatedOrigin, origin) != origin)
        parts_->locations.clear();
    if (const auto known = parts_->locations.find(pass); known != parts_->locations.end())
        return known->second;
    const u32 index = parts_->inspector.survey(parts_->timeline.view(pass, progress), array, origin).index;
    return parts_->locations[pass] = index;
}

TaskTree BuiltInRun::tasks(const Viewport& viewport) {
    const Range window = clampedRange(viewport, outline()->length);
    const u32 shortest =
        window.size() <= viewport.maxElements ? 0 : narrowestTask * window.size() / std::max(viewport.columns, 1U);
    std::vector<PlannedQueue> queues = parts_->program.queues();
    std::ranges::stable_sort(queues, {}, [](const PlannedQueue& planned) { return planned.queue.depth; });

    TaskTree tree;
    std::vector<Range> tasksOfQueue;
    for (auto& [queue, tasks] : queues) {
        const Range inView = tasks.overlapping(window);
        const auto first = static_cast<u32>(tree.tasks.size());
        for (u32 j = inView.begin; j < inView.end && tasks.longest >= shortest; ++j)
            if (const Range range = tasks.at(j); range.size() >= shortest)
                tree.tasks.push_back(
                    {range, parentOf(range, tree, tasksOfQueue, queue.depth), static_cast<u32>(tree.queues.size())});
        tasksOfQueue.push_back({first, static_cast<u32>(tree.tasks.size())});
        queue.folded = inView.size() - tasksOfQueue.back().size();
        tree.queues.push_back(std::move(queue));
    }
    return tree;
}

const std::vector<PassMetrics>& BuiltInRun::metrics() const {
    return parts_->program.metrics();
}

void BuiltInRun::Parts::measure(u32 pass, const Progress& progress) {
    LaunchClock clock(outline->passes[pass].launch, scheduleScale);
    const Tally tally = pass == 0 ? Tally() : prober.count(pass, clock, progress);
    const Snapshot snapshot = timeline.seek(pass, {});
    const BufferId array = arrayAfter(pass);
    PassMetrics& metrics = program.metrics()[pass];
    metrics.copyMs = program.backend().timeRead(snapshot.data(array), program.buffer(array).memory.size());
    const PassShape shape = outline->passes[pass].shape;
    const bool writesOut = shape == PassShape::Merge || shape == PassShape::Scatter;
    metrics.counts = {.comparisons = tally.fields[Tally::Comparisons],
                      .swaps = tally.fields[Tally::Swaps],
                      .moves = writesOut ? tally.fields[Tally::ElementWrites] : 2 * tally.fields[Tally::Swaps],
                      .globalBytes = tally.fields[Tally::GlobalBytes],
                      .activeThreads = tally.fields[Tally::ActiveThreads],
                      .steps = tally.fields[Tally::Steps],
                      .descents = inspector.survey(snapshot, array, none).descents};
    clock.finish(metrics);
}

void BuiltInRun::measure(u32 lastPass, const Progress& progress) {
    const u32 end = std::min(lastPass, outline()->lastPass()) + 1;
    u32& pass = parts_->firstUncounted;
    if (pass >= end)
        return;
    progress.report(pass, end);
    // The user will want to go on from here.
    parts_->timeline.remember();
    const Progress byPasses([&](u64, u64) {
        progress.report(pass, end);
        return true;
    });
    for (; pass < end; ++pass) {
        if (!metrics()[pass].counts)
            parts_->measure(pass, byPasses);
        progress.report(pass + 1, end);
    }
}

void BuiltInRun::measurePass(u32 pass, const Progress& progress) {
    parts_->arrayAfter(pass);
    if (!metrics()[pass].counts)
        parts_->measure(pass, progress);
}

} // namespace sortscope
