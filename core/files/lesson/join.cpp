// Two people's edits of one lesson.

#include "core/base/text.h"
#include "core/files/lesson/lesson.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

std::string noteAt(const Notes& notes, u32 pass) {
    const auto found = notes.find(pass);
    return found == notes.end() ? "" : found->second;
}

Notes mergeNotes(const Notes& original, const Notes& ours, const Notes& theirs) {
    Notes merged = ours;
    merged.insert(theirs.begin(), theirs.end());
    for (auto& [pass, note] : merged) {
        const std::string was = noteAt(original, pass);
        const std::string our = noteAt(ours, pass);
        const std::string their = noteAt(theirs, pass);
        if (our == was || their == was)
            note = our == was ? their : our;
        else
            note = contains(our, their) ? our : contains(their, our) ? their : fmt::format("{}\n{}", their, our);
    }
    std::erase_if(merged, [](const auto& note) { return note.second.empty(); });
    return merged;
}

/// Of two records of one run, a GPU's is harder to get again.
void takeBetterTimes(LessonRun& run, const LessonRun& other) {
    if (!run.recorded || (!run.hasGpuTimes() && other.recorded && other.hasGpuTimes() &&
                          std::ranges::equal(run.recorded->passes, other.recorded->passes, {}, &RecordedPass::checksum,
                                             &RecordedPass::checksum)))
        run.recorded = other.recorded;
}

bool haveSameScenes(const Lesson& a, const Lesson& b) {
    if (!a.isLecture() || !b.isLecture())
        return a.isLecture() == b.isLecture();
    return std::ranges::equal(a.scenes, b.scenes, [&](const LessonScene& first, LessonScene second) {
        if (!a.runs[first.run].isSameAs(b.runs[second.run]) ||
            (first.comparison && second.comparison && !a.runs[*first.comparison].isSameAs(b.runs[*second.comparison])))
            return false;
        second.run = first.run;
        if (first.comparison && second.comparison)
            second.comparison = first.comparison;
        return first == second;
    });
}

/// Their notes go to our run even if we have revised it since.
Lesson joinSingleRuns(const Lesson& original, Lesson ours, const Lesson& theirs) {
    if (!theirs.run().isSameAs(original.run()) && !theirs.run().isSameAs(ours.run()))
        throw LessonChanged("it now holds another run");
    ours.run().notes = mergeNotes(original.run().notes, ours.run().notes, theirs.run().notes);
    for (LessonRun& run : ours.runs) {
        if (const std::optional<u32> same = theirs.find(run))
            takeBetterTimes(run, theirs.runs[*same]);
    }
    return ours;
}

Lesson joinLectures(const Lesson& original, const Lesson& ours, const Lesson& theirs) {
    const bool takesTheirs = !haveSameScenes(original, theirs) && !haveSameScenes(ours, theirs);
    if (!theirs.isLecture() && !original.find(theirs.run()) && !ours.find(theirs.run()))
        throw LessonChanged("it now holds another run");
    if (takesTheirs && !ours.isLecture() && !theirs.find(ours.run()))
        throw LessonChanged("it now holds other runs");
    if (takesTheirs && (!haveSameScenes(original, ours) || !theirs.isLecture()))
        throw LessonChanged("it now has other scenes");
    Lesson joined = takesTheirs ? theirs : ours;
    const Lesson& other = takesTheirs ? ours : theirs;
    for (u32 index = 0; index < other.runs.size(); ++index) {
        const LessonRun& run = other.runs[index];
        const std::optional<u32> was = original.find(run, index);
        const Notes before = was ? original.runs[*was].notes : Notes();
        if (const std::optional<u32> same = joined.find(run, index)) {
            LessonRun& kept = joined.runs[*same];
            kept.notes = mergeNotes(before, kept.notes, run.notes);
            takeBetterTimes(kept, run);
        } else if (!was || run.notes != before) {
            joined.runs.push_back(run);
        }
    }
    joined.shownScene = lesser(ours.shownScene, joined.scenes.size() - 1);
    return joined;
}

} // namespace

bool holdSameWork(const Lesson& a, const Lesson& b) {
    if (!a.isLecture() && !b.isLecture())
        return a.run().notes == b.run().notes;
    const auto notesAreIn = [](const Lesson& from, const Lesson& to) {
        for (u32 index = 0; index < from.runs.size(); ++index) {
            const LessonRun& run = from.runs[index];
            if (run.notes.empty())
                continue;
            if (const std::optional<u32> same = to.find(run, index); !same || to.runs[*same].notes != run.notes)
                return false;
        }
        return true;
    };
    return haveSameScenes(a, b) && notesAreIn(a, b) && notesAreIn(b, a);
}

Lesson joinLessons(const Lesson& original, const Lesson& ours, const Lesson& theirs) {
    Lesson joined = ours.isLecture() || theirs.isLecture() ? joinLectures(original, ours, theirs)
                                                           : joinSingleRuns(original, ours, theirs);
    joined.title = theirs.title.empty() ? ours.title : theirs.title;
    return joined;
}

} // namespace sortscope
