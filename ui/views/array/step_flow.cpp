#include "ui/views/array/step_flow.h"

#include "ui/views/array/parts.h"

#include <algorithm>
#include <map>
#include <utility>

namespace sortscope {
namespace {

constexpr u32 widestFlow = 64;
constexpr u32 mostFlowEvents = 8192;

class FlowBuilder {
    /// A buffer and a row of it.
    using TableRow = std::pair<u32, u32>;
    struct Loaded {
        StepFlow::Cell cell;
        std::string text;
    };

public:
    FlowBuilder(const Frame& frame, u32 block) : frame_(frame), flow_{block} {}

    /// Finds the strips, which do not depend on the cursor.
    bool plan() {
        // A strip takes its turn at its last store, so that it lies below all that it was made from.
        std::map<std::pair<TableRow, u32>, const Event*> turns;
        u32 count = 0;
        for (const Event& event : frame_.events) {
            if (event.block != flow_.block || event.kind == EventKind::Compare)
                continue;
            if ((event.kind != EventKind::Load && !writes(event)) || infoOf(event).content != Content::Table)
                return false;
            const auto [known, isFirst] = columns_.try_emplace(rowOf(event), Range{columnOf(event), 0});
            known->second = {lesser(known->second.begin, columnOf(event)),
                             greater(known->second.end, columnOf(event) + 1)};
            if (known->second.size() > widestFlow || ++count > mostFlowEvents)
                return false;
            if (writes(event) || isFirst)
                turns[{rowOf(event), writes(event) ? event.step : none}] = &event;
            storesLeft_[{event.step, event.thread}] += writes(event);
        }
        std::map<TableRow, u32> writingSteps;
        for (const auto& [key, event] : turns) {
            flow_.strips.push_back({key.first.first, key.first.second, key.second});
            writingSteps[key.first] += key.second != none;
        }
        const auto keyOf = [](const StepFlow::Strip& strip) {
            return std::pair(TableRow{strip.buffer, strip.row}, strip.step);
        };
        std::ranges::sort(flow_.strips, {}, [&](const StepFlow::Strip& strip) { return turns[keyOf(strip)]; });
        for (StepFlow::Strip& strip : flow_.strips) {
            stripAt_.emplace(keyOf(strip), stripAt_.size());
            const u32 length = frame_.buffers[strip.buffer].info.length;
            strip.columns = length <= widestFlow / 2 ? Range{0, length} : columns_[{strip.buffer, strip.row}];
            flow_.width = greater(flow_.width, strip.columns.size());
        }
        return flow_.strips.size() > 3 &&
               std::ranges::any_of(writingSteps, [](const auto& each) { return each.second > 1; });
    }

    StepFlow play(const Moment& moment) && {
        const std::span<const Event> events = eventsSoFar(moment);
        const bool lights = !eventsInHand(moment).empty();
        for (u32 strip = 0; strip < flow_.strips.size(); ++strip)
            if (flow_.strips[strip].step == none)
                open(strip);
        for (u32 number = 0; number < events.size(); ++number) {
            const Event& event = events[number];
            if (event.block != flow_.block || event.kind == EventKind::Compare)
                continue;
            const StepFlow::Cell cell = writes(event) ? store(event, number >= moment.events.begin) : load(event);
            if (lights && number >= moment.events.begin && cell.strip != none)
                flow_.litCells.push_back(cell);
        }
        std::ranges::sort(flow_.litCells);
        return std::move(flow_);
    }

private:
    static bool writes(const Event& event) { return event.kind == EventKind::Store || event.kind == EventKind::Add; }
    const BufferInfo& infoOf(const Event& event) const { return frame_.buffers[event.buffer].info; }
    TableRow rowOf(const Event& event) const { return {event.buffer, event.index / infoOf(event).length}; }
    u32 columnOf(const Event& event) const { return event.index % infoOf(event).length; }
    u32& valueOf(StepFlow::Cell cell) { return flow_.strips[cell.strip].values[cell.column]; }

    /// A strip starts from the one before it of the same table.
    void open(u32 index) {
        StepFlow::Strip& strip = flow_.strips[index];
        strip.isWritten.resize(strip.columns.size());
        const auto [latest, isFirst] = latest_.try_emplace({strip.buffer, strip.row}, index);
        previous_[index] = isFirst ? none : latest->second;
        strip.values = flow_.strips[std::exchange(latest->second, index)].values;
        const Row& row = frame_.buffers[strip.buffer].before;
        for (u32 column = strip.columns.begin; isFirst && column < strip.columns.end; ++column)
            strip.values.push_back(
                row.range.contains(column) && !row.values.empty()
                    ? row.values[std::size_t{strip.row} * row.range.size() + column - row.range.begin]
                    : none);
    }

    StepFlow::Cell load(const Event& event) {
        const auto latest = latest_.find(rowOf(event));
        if (latest == latest_.end())
            return {none};
        StepFlow::Cell cell{latest->second, columnOf(event) - flow_.strips[latest->second].columns.begin};
        // Another thread may have begun this step's strip already.
        if (const StepFlow::Strip& strip = flow_.strips[cell.strip];
            strip.step == event.step && !strip.isWritten[cell.column] && previous_[cell.strip] != none)
            cell.strip = previous_[cell.strip];
        if (flow_.strips[cell.strip].step == none)
            valueOf(cell) = event.value;
        loaded_[event.thread].push_back({cell, textOf(event)});
        return cell;
    }

    StepFlow::Cell store(const Event& event, bool isNew) {
        const u32 index = stripAt_.at({rowOf(event), event.step});
        if (flow_.strips[index].values.empty())
            open(index);
        const StepFlow::Cell cell{index, columnOf(event) - flow_.strips[index].columns.begin};
        valueOf(cell) = event.kind == EventKind::Add ? valueOf(cell) + event.value : event.value;
        flow_.strips[index].isWritten[cell.column] = true;

        // A plain copy leaves the thread's other loads to the stores that follow it in this step.
        std::vector<Loaded>& loads = loaded_[event.thread];
        auto used = std::pair(loads.begin(), loads.end());
        if (const auto copied = std::ranges::find(loads, textOf(event), &Loaded::text);
            --storesLeft_[{event.step, event.thread}] > 0 && copied != loads.end())
            used = {copied, copied + 1};
        for (auto each = used.first; each != used.second; ++each)
            if (each->cell.strip < index)
                flow_.edges.push_back({each->cell, cell, isNew});
        loads.erase(used.first, used.second);
        return cell;
    }

    std::string textOf(const Event& event) const {
        return event.value == none ? "" : infoOf(event).tableText(event.value);
    }

    const Frame& frame_;
    StepFlow flow_;
    std::map<TableRow, Range> columns_;
    /// By table and step.
    std::map<std::pair<TableRow, u32>, u32> stripAt_;
    std::map<TableRow, u32> latest_;
    std::map<u32, u32> previous_;
    /// By step and thread.
    std::map<std::pair<u32, u32>, u32> storesLeft_;
    /// By thread: what it has loaded since its last store.
    std::map<u32, std::vector<Loaded>> loaded_;
};

} // namespace

std::optional<StepFlow> traceSteps(const Frame& frame, const Moment& moment, u32 block) {
    FlowBuilder builder(frame, block);
    return builder.plan() ? std::optional(std::move(builder).play(moment)) : std::nullopt;
}

} // namespace sortscope
