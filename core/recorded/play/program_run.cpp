#include "core/recorded/play/program_run.h"

#include "core/base/text.h"
#include "core/recorded/keys/verdict.h"
#include "core/recorded/play/chunks.h"
#include "core/recorded/play/tables.h"
#include "core/recorded/play/ticks.h"
#include "core/recorded/play/value_rows.h"
#include "core/recorded/rows.h"

#include <algorithm>
#include <set>

namespace sortscope {
namespace {

/// A launch with up to this many accesses has all its blocks in every frame.
constexpr u32 fewAccesses = 1 << 17;
constexpr std::size_t mostFrameBlocks = 2048;
constexpr std::size_t cachedRows = 6;
/// In cells times passes.
constexpr u64 mostCheckedForWires = 1 << 22;

class ProgramRun final : public Run {
public:
    explicit ProgramRun(std::shared_ptr<const Playback> playback)
        : playback_(std::move(playback)), outline_(playback_->outline), metrics_(outline_->passes.size()),
          rows_(outline_) {
        for (u32 pass = 1; pass <= outline_->lastPass(); ++pass)
            metrics_[pass].kernelMs = launchOf(pass).kernelMs;
    }

    const std::shared_ptr<const Outline>& outline() const override { return outline_; }
    const std::vector<PassMetrics>& metrics() const override { return metrics_; }

    Row row(u32 pass, const Viewport& viewport, const Progress& /*progress*/) override {
        requirePass(pass);
        return playback_->sort ? regionRow(playback_->stationOf(pass).after, playback_->timeOf(pass), viewport, true)
                               : Row();
    }

    Frame frame(u32 pass, const Viewport& viewport, Logging logging, const Progress& /*progress*/) override {
        requirePass(pass);
        Frame frame{outline_, pass, viewport};
        frame.isInThreadOrder = false;
        Shelves shelves(*playback_, frame);
        addRegions(frame, shelves);
        for (const u32 array : tablesShownIn(*playback_, pass))
            shelves.addTablesOf(array);
        std::vector<EventBits> bits;
        if (pass == 0 || !launchOf(pass).unseen.empty()) {
            markFindings(*playback_, frame, shelves, {});
        } else {
            frame.blocks = blocksOf(frame, shelves.all(), logging);
            bits = addEvents(*playback_, frame, shelves);
        }
        fillTables(*playback_, frame, shelves, bits);
        return frame;
    }

    u32 locate(u32 pass, u32 origin, const Progress& /*progress*/) override {
        requirePass(pass);
        return playback_->sort
                   ? findElement(cellsOf(playback_->stationOf(pass).after, playback_->timeOf(pass)).cells, origin)
                   : none;
    }

    std::vector<Event> comparators(u32 pass, const Progress& progress) override {
        const Frame whole = frame(pass, Viewport::everything(), Logging::InView, progress);
        std::vector<Event> found;
        for (Event event : whole.events) {
            const BufferInfo& buffer = whole.buffers[event.buffer].info;
            event.index += buffer.anchor;
            event.other += buffer.anchor;
            if (event.kind == EventKind::Comparator && !buffer.isAside() &&
                greater(event.index, event.other) < outline_->length)
                found.push_back(event);
        }
        return found;
    }

    TaskTree tasks(const Viewport& viewport) override {
        return tasksInView(playback_->tasks, viewport, outline_->length);
    }

    void measure(u32 lastPass, const Progress& progress) override {
        for (; measured_ <= lesser(lastPass, outline_->lastPass()); ++measured_) {
            progress.report(measured_, metrics_.size());
            std::optional<Counts> counts = playback_->counts[measured_];
            if (counts && playback_->sort)
                counts->descents += descentsAfter(measured_);
            metrics_[measured_].counts = counts;
            if (counts)
                readClockOf(measured_);
        }
    }

private:
    struct NamedRow {
        u32 region = 0;
        u32 time = 0;
        /// Each is made when it is first needed.
        std::vector<u32> cells;
        std::optional<ValueRow> values;
        std::vector<Chunk> chunks;
    };

    void requirePass(u32 pass) const {
        if (pass > outline_->lastPass())
            throw InputError(withNumbers("there is no pass {}: the last is {}", {pass, outline_->lastPass()}));
    }

    const CapturedLaunch& launchOf(u32 pass) const {
        return playback_->capture.launches[playback_->launchOf(pass) - 1];
    }

    u64 descentsAfter(u32 pass) {
        const u32 region = playback_->stationOf(pass).after;
        const u32 time = playback_->timeOf(pass);
        // Telling which key each value is takes many times as long.
        if (ValueRow::suits(*playback_)) {
            const KeyField& field = playback_->sort->field;
            const u32 array = playback_->trail->regions()[region].array;
            const Slopes slopes =
                slopesOf(field, field.read(playback_->recording->history, array, {0, outline_->n}, time));
            return outline_->spec.descending ? slopes.rises : slopes.falls;
        }
        const std::vector<u32>& cells = cellsOf(region, time).cells;
        u64 descents = 0;
        for (std::size_t index = 1; index < cells.size(); ++index) {
            const u64 earlier = playback_->namer->rankOf(cells[index - 1]);
            const u64 later = playback_->namer->rankOf(cells[index]);
            descents += outline_->spec.descending ? earlier < later : later < earlier;
        }
        return descents;
    }

    void readClockOf(u32 pass) {
        LaunchClock clock(outline_->passes[pass].launch, scheduleScale_);
        if (pass > 0)
            playOnClock(playback_->capture, launchOf(pass), clock);
        clock.finish(metrics_[pass]);
    }

    NamedRow& cellsOf(u32 region, u32 time) {
        NamedRow& row = cachedRow(region, time);
        if (row.cells.empty())
            row.cells = playback_->namer->cellsOf(region, row.time);
        return row;
    }

    NamedRow& cachedRow(u32 region, u32 time) {
        // A region that has not changed is the same row.
        const std::span writes =
            playback_->recording->history.writes(playback_->trail->regions()[region].array, playback_->timeOf(0), time);
        time = writes.empty() ? playback_->timeOf(0) : writes.back().time;
        const auto known =
            std::ranges::find_if(cache_, [&](const NamedRow& row) { return row.region == region && row.time == time; });
        if (known != cache_.end())
            return *known;
        if (cache_.size() == cachedRows)
            cache_.pop_front();
        return cache_.emplace_back(NamedRow{region, time});
    }

    Row regionRow(u32 region, u32 time, const Viewport& viewport, bool withChunks) {
        const bool isByValue =
            ValueRow::suits(*playback_) && clampedRange(viewport, outline_->length).size() > viewport.maxElements;
        NamedRow& named = isByValue ? cachedRow(region, time) : cellsOf(region, time);
        if (isByValue && !named.values)
            named.values.emplace(*playback_, region, named.time);
        Row row = isByValue ? named.values->summary(viewport) : rows_.window(named.cells, viewport);
        if (!withChunks)
            return row;
        // What chance has sorted in the input is no run.
        if (named.chunks.empty())
            named.chunks = time == playback_->timeOf(0) ? std::vector{Chunk{{0, outline_->length}}}
                           : isByValue                  ? named.values->chunks()
                                                        : sortedRuns(*playback_, std::span<const u32>(named.cells));
        const auto first = std::ranges::upper_bound(named.chunks, row.range.begin, {},
                                                    [](const Chunk& chunk) { return chunk.range.end; });
        const auto last = std::ranges::lower_bound(first, named.chunks.end(), row.range.end, {},
                                                   [](const Chunk& chunk) { return chunk.range.begin; });
        row.chunkCount = static_cast<u32>(last - first);
        if (row.chunkCount <= viewport.columns)
            row.chunks.assign(first, last);
        return row;
    }

    /// Without keys it adds an empty one, since a frame always has its array.
    void addRegions(Frame& frame, Shelves& shelves) {
        if (!playback_->sort) {
            shelves.addRegion({}, {{.length = 1}});
            return;
        }
        const KeyTrail& trail = *playback_->trail;
        const auto [source, target] = playback_->stationOf(frame.pass);
        const u32 time = playback_->timeOf(frame.pass);
        for (u32 region = 0; region < trail.regions().size(); ++region) {
            const std::string& name = playback_->regionNames[region];
            const bool isInUse = region == source || region == target;
            // Of the arrays that share a name, and so a lane, the one that the pass uses is shown.
            const bool isHidden = name == playback_->regionNames[source] || name == playback_->regionNames[target] ||
                                  std::ranges::find(frame.buffers, name, [](const BufferState& buffer) {
                                      return buffer.info.name;
                                  }) != frame.buffers.end();
            if (!isInUse && (isHidden || std::ranges::find(outline_->arrays, name) == outline_->arrays.end()))
                continue;
            frame.source = region == source ? static_cast<u32>(frame.buffers.size()) : frame.source;
            frame.target = region == target ? static_cast<u32>(frame.buffers.size()) : frame.target;
            const auto [array, firstCell] = trail.regions()[region];
            const KeyField field = trail.fieldOf(array);
            shelves.addRegion(
                {array, field, firstCell},
                {{.name = name,
                  .content = playback_->sort->sortsIndices && array != playback_->sort->input.array ? Content::Indices
                                                                                                    : Content::Elements,
                  .length = outline_->length,
                  .cellBytes = field.stride,
                  .byteOffset = firstCell * field.stride + field.offset},
                 regionRow(region, time - (frame.pass > 0), frame.viewport, region == source),
                 regionRow(region, time, frame.viewport, region == target)});
        }
    }

    std::vector<u32> blocksOf(const Frame& frame, const std::vector<Shelf>& shelves, Logging logging) const {
        const bool isSummary = frame.after().summary.has_value();
        if (logging == Logging::Off || (isSummary && logging == Logging::InView))
            return {};
        const std::span accesses = accessesOf(playback_->capture, playback_->launchOf(frame.pass));
        const bool takesAll = !isSummary && (accesses.size() <= fewAccesses || frame.viewport.maxElements == none);
        const Range view =
            isSummary ? Range{frame.after().range.begin, frame.after().range.begin + 1} : frame.after().range;
        std::set<u32> blocks;
        // Those that did nothing are worth seeing too.
        if (const CapturedLaunch& launch = launchOf(frame.pass);
            takesAll && launch.isLogged && !accesses.empty() && launch.blocks() <= mostFrameBlocks)
            for (u32 block = 0; block < launch.blocks(); ++block)
                blocks.insert(block);
        for (const Finding& finding : outline_->program->findings)
            for (const Witness& witness : {finding.witness, finding.other})
                if (finding.pass == frame.pass && witness.access != none)
                    blocks.insert(witness.block);
        u32 latest = none;
        for (const Access& access : accesses) {
            const auto isInView = [&](const Shelf& shelf) {
                return shelf.array == access.array && access.touchesMemory() && playback_->sort &&
                       !playback_->trail->keyCellsOf(shelf.array).empty() &&
                       view.contains(access.offset / shelf.field.stride - shelf.firstCell);
            };
            if (access.block != latest && frame.viewport.maxElements == none && blocks.size() == mostFrameBlocks &&
                !blocks.contains(access.block))
                throw InputError(withNumbers("pass {} has more than {} blocks, which is too many to list their steps; "
                                             "leave out --grain step, or use fewer keys",
                                             {frame.pass, mostFrameBlocks}));
            if (access.block != latest && blocks.size() < (isSummary ? 1 : mostFrameBlocks) &&
                (takesAll || std::ranges::any_of(shelves, isInView)))
                blocks.insert(latest = access.block);
        }
        if (blocks.empty() && !accesses.empty() && (logging == Logging::AtLeastOneBlock || !playback_->sort))
            blocks.insert(accesses.front().block);
        return {blocks.begin(), blocks.end()};
    }

    std::shared_ptr<const Playback> playback_;
    std::shared_ptr<const Outline> outline_;
    std::vector<PassMetrics> metrics_;
    u32 measured_ = 0;
    RowMaker rows_;
    ScheduleScale scheduleScale_{*outline_};
    std::deque<NamedRow> cache_;
};

/// Whether comparators on the array's own indices account for all that the run does.
bool isMadeOfComparators(const std::shared_ptr<const Playback>& playback) {
    const Outline& outline = *playback->outline;
    if (!playback->sort || u64{outline.length} * outline.lastPass() > mostCheckedForWires ||
        playback->capture.accesses.size() > 2 * fewAccesses ||
        std::ranges::none_of(outline.passes, [](const PassInfo& pass) {
            return pass.shape == PassShape::Layer || pass.shape == PassShape::Layers;
        }))
        return false;
    ProgramRun run(playback);
    Row row = run.row(0, Viewport::everything(), {});
    for (u32 pass = 1; pass <= outline.lastPass(); ++pass) {
        for (const Event& event : run.comparators(pass, {}))
            if (event.outcome)
                std::swap(row.values[event.index], row.values[event.other]);
        const auto rankOf = [&](u32 element) { return playback->namer->rankOf(element); };
        if (!std::ranges::equal(row.values, run.row(pass, Viewport::everything(), {}).values, {}, rankOf, rankOf))
            return false;
    }
    return true;
}

} // namespace

ProgramRecording::ProgramRecording(std::shared_ptr<const Capture> captured, KeyChoice chosen)
    : capture(std::move(captured)), choice(std::move(chosen)), history(*capture),
      sorts(findSorts(*capture, history, choice)), report(judgeSorts(*capture, history, sorts)) {
    for (std::string& name : report.arrayNames)
        if (const auto other = choice.names.find(name); other != choice.names.end())
            name = other->second;
    if (sorts.empty())
        return;
    const u32 faultyPass =
        report.hasErrors() && report.findings.front().kind != FindingKind::Timeout ? report.findings.front().pass : 0;
    const auto faulty =
        std::ranges::find_if(sorts, [&](const CapturedSort& sort) { return faultyPass < sort.passes.end; });
    shownSort = choice.sort ? *choice.sort - 1 : faulty == sorts.end() ? 0 : static_cast<u32>(faulty - sorts.begin());
}

Range ProgramRecording::passesOf(u32 sort) const {
    if (sort == none)
        return {1, static_cast<u32>(capture->launches.size()) + 1};
    Range passes = sorts[sort].passes;
    // A fault in a launch that only makes the input is to be seen too.
    for (const Finding& finding : report.findings)
        if (sort == 0 && finding.isError && finding.launch != none)
            passes.begin = lesser(passes.begin, greater(finding.pass, 1));
    return passes;
}

RunOpener programRun(std::shared_ptr<const ProgramRecording> recording) {
    const auto playback = std::make_shared<const Playback>(recording);
    playback->outline->can.showWires = isMadeOfComparators(playback);
    return {.spec = playback->outline->spec,
            .open = [playback](const auto&...) { return std::make_unique<ProgramRun>(playback); },
            .program = std::move(recording)};
}

} // namespace sortscope
