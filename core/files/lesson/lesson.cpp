#include "core/files/lesson/lesson.h"

#include "core/base/text.h"
#include "core/files/lesson/shown_sort.h"
#include "core/keys/bytes.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"

#include <algorithm>
#include <numeric>

namespace sortscope {
namespace {

bool haveSameKeys(const LessonRun& first, const LessonRun& second) {
    if (first.generated || second.generated) {
        const auto recipeOf = [](const LessonRun& run) {
            return run.generated ? run.generated->recipe : run.spec.data->recipe;
        };
        return recipeOf(first) == recipeOf(second);
    }
    const Dataset& a = *first.spec.data;
    const Dataset& b = *second.spec.data;
    return &a == &b || (a.type() == b.type() && bytesOf(a.keys) == bytesOf(b.keys) && a.labels == b.labels &&
                        (a.words ? b.words && *a.words == *b.words : !b.words));
}

/// For two runs that differ at most in their settings, of which some may be `auto`.
bool haveSameSettings(const LessonRun& first, const LessonRun& second) try {
    if (first.spec.settings == second.spec.settings)
        return true;
    RunSpec a = first.spec.data ? first.spec : second.spec.data ? second.spec : first.opener().spec;
    RunSpec b = a;
    a.settings = first.spec.settings;
    b.settings = second.spec.settings;
    return resolveSettings(a) == resolveSettings(b);
} catch (const InputError&) {
    return false;
}

} // namespace

LessonRun LessonRun::of(const RunOpener& opener) {
    return {opener.spec, opener.program ? std::optional(opener) : std::nullopt};
}

RunOpener LessonRun::opener() const {
    if (recording)
        return *recording;
    RunSpec whole = spec;
    if (generated)
        whole.data = generated->get();
    return builtInRun(whole);
}

bool LessonRun::isSameAs(const LessonRun& other) const {
    if (!recording || !other.recording) {
        return !recording && !other.recording && spec.algorithm == other.spec.algorithm &&
               spec.descending == other.spec.descending && spec.network == other.spec.network &&
               haveSameKeys(*this, other) && haveSameSettings(*this, other);
    }
    const ProgramRecording& a = *recording->program;
    const ProgramRecording& b = *other.recording->program;
    return ShownSort::of(a) == ShownSort::of(b) && a.choice.names == b.choice.names &&
           (a.capture == b.capture || *a.capture == *b.capture);
}

bool Lesson::isLecture() const {
    const std::optional<u32> other = scene().comparison;
    const bool showsTwo = other && other != scene().run;
    return listsScenes || scenes.size() > 1 || scene().note || runs.size() > (showsTwo ? 2 : 1) ||
           (showsTwo && !runs[*other].notes.empty());
}

std::string Lesson::noteOf(const LessonScene& scene) const {
    const Notes& notes = runs[scene.run].notes;
    const auto ofPass = notes.find(scene.cursor.pass);
    return scene.note.value_or(ofPass == notes.end() ? "" : ofPass->second);
}

Notes Lesson::notesByPass(u32 run) const {
    Notes notes = runs[run].notes;
    for (const LessonScene& each : scenes) {
        if (each.run != run || !each.note || each.note->empty())
            continue;
        if (std::string& joined = notes[each.cursor.pass]; !contains(joined, *each.note))
            joined += (joined.empty() ? "" : "\n") + *each.note;
    }
    return notes;
}

std::optional<u32> Lesson::find(const LessonRun& run, u32 likely) const {
    if (likely < runs.size() && runs[likely].isSameAs(run))
        return likely;
    const auto found = std::ranges::find_if(runs, [&](const LessonRun& own) { return own.isSameAs(run); });
    return found == runs.end() ? std::nullopt : std::optional(static_cast<u32>(found - runs.begin()));
}

u32 Lesson::include(const LessonRun& run, u32 likely) {
    if (const std::optional<u32> index = find(run, likely))
        return *index;
    runs.push_back(run);
    return static_cast<u32>(runs.size()) - 1;
}

void Lesson::dropUnshown(std::vector<u32> candidates) {
    // From the back, so that the indices still to come stay true.
    std::ranges::sort(candidates, std::greater());
    candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
    for (const u32 index : candidates) {
        const auto shows = [index](const LessonScene& each) { return each.run == index || each.comparison == index; };
        if (std::ranges::any_of(scenes, shows))
            continue;
        runs.erase(runs.begin() + index);
        for (LessonScene& each : scenes) {
            each.run -= each.run > index ? 1 : 0;
            if (each.comparison && *each.comparison > index)
                --*each.comparison;
        }
    }
}

Lesson Lesson::onlyShownScene() const {
    Lesson part{title, runs, {scene()}, true};
    std::vector<u32> all(runs.size());
    std::iota(all.begin(), all.end(), 0);
    part.dropUnshown(all);
    return part;
}

} // namespace sortscope
