#include "core/recorded/keys/find_sorts.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/recorded/keys/guesses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace sortscope {
namespace {

std::vector<CapturedSort> withPasses(const Capture& capture, std::vector<SortGuess> guesses) {
    std::vector<CapturedSort> sorts;
    u32 taken = 0;
    for (SortGuess& guess : guesses) {
        guess.sort.passes = {greater(taken, guess.sort.input.time / 2) + 1,
                             static_cast<u32>(capture.launches.size()) + 1};
        if (!sorts.empty())
            sorts.back().passes.end = guess.sort.passes.begin;
        taken = lesser((guess.busy.end - 1) / 2, static_cast<u32>(capture.launches.size()));
        sorts.push_back(std::move(guess.sort));
    }
    return sorts;
}

/// Beside the likeliest sort, queues and counts must not pass for sorts that have failed.
bool isAnotherSort(const Capture& capture, const SortGuess& guess, const SortGuess& likeliest) {
    const CapturedSort& sort = guess.sort;
    if (!sort.result || guess.isUploaded() != likeliest.isUploaded())
        return false;
    const std::vector<std::string>& names = capture.report.arrayNames;
    return guess.sortsUnsorted() || names[sort.input.array] == names[likeliest.sort.input.array] ||
           (guess.wasCompared && sort.download && sort.field == likeliest.sort.field &&
            (sort.n() == likeliest.sort.n() ||
             (sort.n() >= 16 && guess.kept >= 0.75 && guess.comparisons >= 2 * sort.n())));
}

std::vector<CapturedSort> chooseSorts(const Capture& capture, std::vector<SortGuess> guesses) {
    // Values, ranks and second buffers change along with the keys.
    std::ranges::stable_sort(guesses, std::greater(), [&](const SortGuess& guess) {
        const CapturedSort& sort = guess.sort;
        return std::tuple(guess.isUploaded() && guess.sortsUnsorted(), sort.result && guess.wasCompared,
                          guess.sortsUnsorted(), guess.isUploaded(), sort.result.has_value(),
                          guess.wasCompared ? guess.comparisons : 0, !guess.wasSorted, sort.n());
    });
    std::vector<SortGuess> chosen;
    for (SortGuess& guess : guesses) {
        const auto clashes = [&](const SortGuess& other) { return other.busy.overlaps(guess.busy); };
        if (chosen.empty() || (isAnotherSort(capture, guess, chosen.front()) && std::ranges::none_of(chosen, clashes)))
            chosen.push_back(std::move(guess));
    }
    std::ranges::sort(chosen, {}, [](const SortGuess& guess) { return guess.busy.begin; });
    return withPasses(capture, std::move(chosen));
}

} // namespace

KeyBits CapturedSort::resultKeys(const ArrayHistory& history) const {
    KeyBits cells = movingField().read(history, result->array, result->cells, result->time);
    if (sortsIndices)
        std::ranges::transform(cells, cells.begin(), [&](u64 index) { return index < keys.size() ? keys[index] : 0; });
    return cells;
}

std::vector<CapturedSort> findSorts(const Capture& capture, const ArrayHistory& history, const KeyChoice& choice) {
    const std::set<std::string> names(capture.report.arrayNames.begin(), capture.report.arrayNames.end());
    const auto requireArray = [&](const std::string& name) {
        if (!names.contains(name))
            throw InputError(fmt::format("the program has no array {}; it has {}", quoteToken(name),
                                         names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
    };
    for (const auto& [name, shown] : choice.names)
        requireArray(name);
    if (choice.hasNoKeys)
        return {};
    if (!choice.array.empty())
        requireArray(choice.array);
    std::vector<CapturedSort> sorts = chooseSorts(capture, guessSorts(capture, history, choice));
    if (sorts.empty() && !choice.array.empty())
        throw InputError(fmt::format("{} holds no input{}: name the array that the keys are in before the sort starts",
                                     choice.array, choice.type || choice.offset ? " of that type at that offset" : ""));
    if (choice.sort && (*choice.sort == 0 || *choice.sort > sorts.size()))
        throw InputError(
            withNumbers("there is no sort {}: the program makes {} sort{s}", {*choice.sort, sorts.size()}));
    return sorts;
}

} // namespace sortscope
