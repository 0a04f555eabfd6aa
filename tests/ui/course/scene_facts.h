#pragma once

#include "core/files/lesson/lesson.h"
#include "core/model/memory_model.h"

#include <concepts>

namespace sortscope::test {

/// Numbers in a row. A list of lists is flattened.
struct Numbers {
    Numbers() = default;
    template <std::convertible_to<double> Number>
    Numbers(Number number) : values(1, static_cast<double>(number)) {}
    Numbers(const std::vector<u32>& numbers) : values(numbers.begin(), numbers.end()) {}
    Numbers(std::initializer_list<Numbers> lists);

    std::vector<double> values;
};

/// What a scene's run did in one pass. Whatever is asked for and is not there throws.
class SceneFacts {
public:
    SceneFacts(const Lesson& lesson, u32 scene);

    /// The same run in another pass, and the compared run in its last.
    SceneFacts at(u32 pass) const;
    SceneFacts rival() const;

    const Outline& outline() const { return *run_->outline(); }
    u32 n() const { return outline().n; }
    u32 pass() const { return cursor_.pass; }
    u32 passes() const { return outline().lastPass(); }
    u32 setting(const std::string& name) const { return outline().settings.at(name); }
    const LaunchShape& launch() const { return outline().passes.at(pass()).launch; }
    Counts counts() const;
    const Frame& frame() const;
    /// Of each pass from 1 on.
    Numbers eachPass(const std::function<Numbers(const SceneFacts&)>& fact) const;
    double sumOfPasses(u64 Counts::*count) const;

    /// These are of the array after the pass. Keys are whole numbers from 0 up.
    std::vector<u32> origins(Range indices) const;
    std::vector<u32> keys(Range indices) const;
    u32 key(u32 index) const { return keys({index, index + 1}).at(0); }
    u32 indexOf(u32 key) const;
    bool isSorted() const;
    /// Each key with its letter, counted from 0: 7b is {7, 1}.
    Numbers lettered(const std::vector<u32>& indices) const;
    std::vector<u32> indicesOf(u32 key) const;
    std::vector<u32> chunkSizes() const;
    std::vector<u32> table(const std::string& name) const;

    std::vector<Event> events(EventKind kind) const;
    /// The first event that handles the key that was at this index before the pass.
    Event firstEventOn(u32 index) const;
    /// How far apart the keys lie in each comparator of the first thread.
    std::vector<u32> strides() const;
    /// The number of keys in each task of the pass.
    std::vector<u32> taskSizes() const;
    /// The first event at the cursor, as an index into Frame::events, and its line.
    u32 eventNumber() const { return eventsAt(frame(), cursor_).at(0); }
    u32 line() const;
    /// The first warp's request at the cursor's tick, or else its costliest; and the index of one of its lanes.
    MemoryRequest request() const;
    u32 requestedIndex(u32 lane) const { return frame().events.at(request().events.at(lane)).index; }

    /// As a GPU recorded them: of this pass, and of all.
    double milliseconds() const;
    double allMilliseconds() const;

private:
    void open(u32 run);
    u32 keyOf(u32 origin) const { return static_cast<u32>(std::stoul(outline().text(origin))); }

    const Lesson* lesson_;
    const LessonScene* scene_;
    const LessonRun* saved_ = nullptr;
    std::shared_ptr<Run> run_;
    Cursor cursor_;
    mutable std::shared_ptr<const Frame> frame_;
};

/// For what a note says without a number: no numbers if it is true, and else it throws.
Numbers holds(bool claim);
double quotient(auto first, auto second) {
    return static_cast<double>(first) / static_cast<double>(second);
}
u32 sumOf(const std::vector<u32>& numbers);
double timesAsLong(const SceneFacts& slow, const SceneFacts& fast);

/// By a lesson's name: the numbers that the note of a scene must have, in their order. Scenes count from 1.
using NoteNumbers = std::map<std::string, Numbers (*)(u32 scene, const SceneFacts&)>;
NoteNumbers numbersOfSortLessons();
NoteNumbers numbersOfProgramLessons();

} // namespace sortscope::test
