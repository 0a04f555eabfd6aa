#include "core/files/lesson/shown_sort.h"

#include "core/base/error.h"

namespace sortscope {
namespace {

ShownSort describeSort(const ProgramRecording& recording, u32 number) {
    if (number == none)
        return {};
    const CapturedSort& sort = recording.sorts[number];
    return {recording.passesOf(number).begin, sort.input.array, sort.field.type, sort.field.offset};
}

/// Null if `choice` finds no such sort.
std::shared_ptr<const ProgramRecording> findShownSort(const std::shared_ptr<const Capture>& capture, KeyChoice choice,
                                                      const ShownSort& shown) try {
    auto recording = std::make_shared<const ProgramRecording>(capture, choice);
    if (ShownSort::of(*recording) == shown)
        return recording;
    for (u32 number = 0; number < recording->sorts.size(); ++number) {
        ShownSort sort = describeSort(*recording, number);
        sort.firstLaunch = shown.firstLaunch;
        if (sort == shown && shown.firstLaunch < recording->passesOf(number).end) {
            choice.sort = number + 1;
            return number == recording->shownSort ? recording
                                                  : std::make_shared<const ProgramRecording>(capture, choice);
        }
    }
    return nullptr;
} catch (const InputError&) {
    return nullptr;
}

} // namespace

ShownSort ShownSort::of(const ProgramRecording& recording) {
    return describeSort(recording, recording.shownSort);
}

std::shared_ptr<const ProgramRecording> showAgain(const std::shared_ptr<const Capture>& capture,
                                                  const KeyChoice& choice, const ShownSort& shown) {
    if (auto same = findShownSort(capture, choice, shown))
        return same;
    if (shown.array < capture->arrays.size()) {
        const KeyChoice pinned{.array = capture->report.arrayNames[shown.array],
                               .type = shown.type,
                               .offset = shown.offset > 0 ? std::optional(shown.offset) : std::nullopt,
                               .names = choice.names};
        if (auto same = findShownSort(capture, pinned, shown))
            return same;
    }
    return std::make_shared<const ProgramRecording>(capture, KeyChoice{.hasNoKeys = true, .names = choice.names});
}

} // namespace sortscope
