#include "tests/ui/course/scene_facts.h"

#include "tests/support/harness.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>

namespace sortscope::test {
namespace {

template <class Item>
const Item& firstThat(const std::vector<Item>& items, const auto& suits) {
    return items.at(std::ranges::find_if(items, suits) - items.begin());
}

} // namespace

Numbers::Numbers(std::initializer_list<Numbers> lists) {
    for (const Numbers& list : lists)
        values.insert(values.end(), list.values.begin(), list.values.end());
}

SceneFacts::SceneFacts(const Lesson& lesson, u32 scene)
    : lesson_(&lesson), scene_(&lesson.scenes.at(scene)), cursor_(scene_->cursor) {
    open(scene_->run);
}

void SceneFacts::open(u32 run) {
    saved_ = &lesson_->runs.at(run);
    run_ = saved_->opener().open(backendUnderTest(), 0, {});
}

SceneFacts SceneFacts::at(u32 pass) const {
    SceneFacts other = *this;
    other.cursor_ = {pass};
    other.frame_.reset();
    return other;
}

SceneFacts SceneFacts::rival() const {
    SceneFacts other = *this;
    other.open(scene_->comparison.value_or(none));
    return other.at(other.passes());
}

Counts SceneFacts::counts() const {
    run_->measure(pass());
    return run_->metrics().at(pass()).counts.value_or(Counts());
}

const Frame& SceneFacts::frame() const {
    if (!frame_)
        frame_ = std::make_shared<const Frame>(run_->frame(pass(), Viewport::everything()));
    return *frame_;
}

Numbers SceneFacts::eachPass(const std::function<Numbers(const SceneFacts&)>& fact) const {
    Numbers all;
    for (u32 each = 1; each <= passes(); ++each)
        all = {all, fact(at(each))};
    return all;
}

double SceneFacts::sumOfPasses(u64 Counts::*count) const {
    u64 sum = 0;
    for (u32 each = 1; each <= passes(); ++each)
        sum += at(each).counts().*count;
    return static_cast<double>(sum);
}

std::vector<u32> SceneFacts::origins(Range indices) const {
    return run_->row(pass(), {indices, none, none, 0}).values;
}

std::vector<u32> SceneFacts::keys(Range indices) const {
    std::vector<u32> all = origins(indices);
    for (u32& element : all)
        element = outline().isPadding(element) ? none : keyOf(element);
    return all;
}

std::vector<u32> SceneFacts::indicesOf(u32 key) const {
    const std::vector<u32> all = keys({0, outline().length});
    std::vector<u32> indices;
    for (u32 index = 0; index < all.size(); ++index) {
        if (all[index] == key)
            indices.push_back(index);
    }
    return indices;
}

u32 SceneFacts::indexOf(u32 key) const {
    return indicesOf(key).at(0);
}

bool SceneFacts::isSorted() const {
    return std::ranges::is_sorted(keys({0, n()}));
}

Numbers SceneFacts::lettered(const std::vector<u32>& indices) const {
    Numbers all;
    for (const u32 index : indices) {
        const u32 origin = origins({index, index + 1}).at(0);
        all = {all, key(index), std::ranges::count(at(0).keys({0, origin}), key(index))};
    }
    return all;
}

std::vector<u32> SceneFacts::chunkSizes() const {
    std::vector<u32> sizes;
    for (const Chunk& chunk : run_->row(pass()).chunks)
        sizes.push_back(chunk.range.size());
    return sizes;
}

std::vector<u32> SceneFacts::table(const std::string& name) const {
    const BufferState& buffer =
        firstThat(frame().buffers, [&](const BufferState& each) { return each.info.name == name; });
    std::vector<u32> cells = buffer.after.values;
    for (u32& cell : cells)
        cell = cell == none ? none : static_cast<u32>(std::stol(buffer.info.tableText(cell), nullptr, 0));
    return cells;
}

std::vector<Event> SceneFacts::events(EventKind kind) const {
    std::vector<Event> all = frame().events;
    std::erase_if(all, [kind](const Event& event) { return event.kind != kind; });
    return all;
}

Event SceneFacts::firstEventOn(u32 index) const {
    return firstThat(frame().events, [&, origin = frame().before().values.at(index)](const Event& event) {
        return event.value == origin && frame().buffers[event.buffer].info.content != Content::Table;
    });
}

std::vector<u32> SceneFacts::strides() const {
    std::vector<u32> all;
    for (const Event& event : events(EventKind::Comparator)) {
        const u32 stride = greater(event.index, event.other) - lesser(event.index, event.other);
        if (event.block == 0 && event.thread == 0)
            all.push_back(stride);
    }
    return all;
}

std::vector<u32> SceneFacts::taskSizes() const {
    const TaskTree tree = run_->tasks(Viewport::everything());
    std::map<u32, u32> byStart;
    for (const Task& task : tree.tasks) {
        if (tree.queues[task.queue].passes.contains(pass()))
            byStart[task.range.begin] = task.range.size();
    }
    std::vector<u32> sizes;
    sizes.reserve(byStart.size());
    for (const auto& [start, size] : byStart)
        sizes.push_back(size);
    return sizes;
}

u32 SceneFacts::line() const {
    return frame().lineOf(frame().events.at(eventNumber())).number;
}

MemoryRequest SceneFacts::request() const {
    std::vector<MemoryRequest> requests = analyseWarp(frame(), cursor_.step, 0, 0, hardwareWarp).requests;
    std::ranges::stable_sort(requests, std::greater(), &MemoryRequest::cost);
    return firstThat(requests,
                     [&](const MemoryRequest& each) { return !cursor_.tick || each.events.front() == eventNumber(); });
}

double SceneFacts::milliseconds() const {
    const std::optional<double> time =
        saved_->recorded && saved_->hasGpuTimes() ? saved_->recorded->passes.at(pass()).kernelMs : std::nullopt;
    if (!time)
        throw std::runtime_error("no GPU has timed this run");
    return *time;
}

double SceneFacts::allMilliseconds() const {
    double sum = 0;
    for (u32 each = 1; each <= passes(); ++each)
        sum += at(each).milliseconds();
    return sum;
}

Numbers holds(bool claim) {
    if (!claim)
        throw std::runtime_error("a claim of the note is not true");
    return {};
}

u32 sumOf(const std::vector<u32>& numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), 0U);
}

double timesAsLong(const SceneFacts& slow, const SceneFacts& fast) {
    holds(slow.n() == fast.n());
    return slow.allMilliseconds() / fast.allMilliseconds();
}

} // namespace sortscope::test
