#include "core/recorded/keys/find_sorts.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/recorded/keys/guesses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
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
    // A few numbers that nothing compared may turn up in order by chance.
    return (guess.sortsUnsorted() && (guess.wasCompared || sort.n() >= 8)) ||
           names[sort.input.array] == names[likeliest.sort.input.array] ||
           (guess.wasCompared && sort.download && sort.field == likeliest.sort.field &&
            (sort.n() == likeliest.sort.n() ||
             (sort.n() >= 16 && guess.kept >= 0.75 && guess.comparisons >= 2 * sort.n())));
}

std::vector<CapturedSort> chooseSorts(const Capture& capture, std::vector<SortGuess> guesses) {
    // A radix sort shuffles keys that came in order, and what its first pass leaves is no input.
    std::set<u64> uploads;
    for (const SortGuess& guess : guesses)
        if (guess.isUploaded() && guess.wasSorted && guess.hasChanged && guess.sort.isPermutation)
            uploads.insert(unorderedHash(guess.sort.keys));
    std::erase_if(guesses, [&](const SortGuess& guess) {
        return !uploads.empty() && !guess.isUploaded() && !guess.wasCompared &&
               uploads.contains(unorderedHash(guess.sort.keys));
    });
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

CapturedSort readNotedSort(const Capture& capture, const ArrayHistory& history, const NotedSort& noted,
                           const KeyField& field) {
    const auto ownsInput = [&](const Transfer& copy) { return copy.stretch.array == noted.array; };
    const u32 cells = std::ranges::find_if(capture.transfers, ownsInput)->bytes / field.stride;
    CapturedSort sort{.field = field,
                      .input = {noted.array, {0, cells}, hostTime(noted.passes.begin - 1)},
                      .passes = noted.passes,
                      .sortsIndices = noted.sortsIndices,
                      .isMeantToSort = noted.isJudged,
                      .isNoted = true};
    sort.keys = field.read(history, noted.array, sort.input.cells, sort.input.time);
    const u32 last = noted.passes.end - 1;
    const u32 array = capture.launches[last - 1].keysAfter;
    const KeyField moving = sort.movingField();
    for (const Transfer& copy : transfersAfter(capture, last))
        if (copy.kind == Transfer::Kind::Download && copy.stretch.array == array)
            sort.download = &copy;
    // A library pads nothing, so the greatest numbers are keys like any others.
    if (noted.isJudged)
        sort.dropPadding(sort.download ? sort.download->bytes / moving.stride : none);
    if (!noted.hasResult)
        return sort;
    KeyBits indices(sort.sortsIndices ? sort.n() : 0);
    std::iota(indices.begin(), indices.end(), 0);
    const u64 hash = unorderedHash(sort.sortsIndices ? indices : sort.keys);
    KeyBits result;
    // Padding may have gone to either end.
    for (const u32 first : {0U, cells - sort.n(), 0U}) {
        if (sort.isPermutation || (sort.result && sort.result->cells.begin == first))
            continue;
        sort.result = {array, {first, first + sort.n()}, launchTime(last)};
        result = moving.read(history, array, sort.result->cells, sort.result->time);
        sort.isPermutation = unorderedHash(result) == hash;
    }
    const Slopes slopes = slopesOf(field, sort.sortsIndices ? sort.resultKeys(history) : std::move(result));
    sort.isSorted = slopes.falls == 0 || slopes.rises == 0;
    sort.descending = 3 * slopes.rises < slopes.falls;
    return sort;
}

/// Empty unless the choice leaves them their cells.
std::vector<CapturedSort> readNotedSorts(const Capture& capture, const ArrayHistory& history, const KeyChoice& choice) {
    std::vector<CapturedSort> sorts;
    for (const NotedSort& noted : capture.sorts) {
        const CapturedArray& array = capture.arrays[noted.array];
        const bool isChosen = choice.sort.value_or(sorts.size() + 1) == sorts.size() + 1;
        const KeyField field{isChosen ? choice.type.value_or(noted.type) : noted.type, array.cellBytes,
                             isChosen ? choice.offset.value_or(noted.offset) : noted.offset};
        if ((!choice.array.empty() && choice.array != capture.report.arrayNames[noted.array]) ||
            u64{field.offset} + field.bytes() > field.stride ||
            (array.type && !choice.offset && field.bytes() != field.stride))
            return {};
        sorts.push_back(readNotedSort(capture, history, noted, field));
    }
    return sorts;
}

} // namespace

void CapturedSort::dropPadding(u32 fetchedCells) {
    const u64 last = keys.back();
    const auto real =
        static_cast<u32>(keys.rend() - std::find_if(keys.rbegin(), keys.rend(), [&](u64 key) { return key != last; }));
    const u64 rank = field.rank(last);
    const auto isBeyond = [&](auto order) {
        return std::all_of(keys.begin(), keys.begin() + real, [&](u64 key) { return order(field.rank(key), rank); });
    };
    if (fetchedCells >= real && fetchedCells < n() && fetchedCells > 0 &&
        (isBeyond(std::less_equal()) || isBeyond(std::greater_equal())))
        keys.resize(fetchedCells);
    else if (real > 0 && real + 1 < n() && field.isExtreme(last) && isBeyond(std::less()))
        keys.resize(real);
}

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
    std::vector<CapturedSort> sorts = readNotedSorts(capture, history, choice);
    if (sorts.empty())
        sorts = chooseSorts(capture, guessSorts(capture, history, choice));
    if (sorts.empty() && !choice.array.empty())
        throw InputError(fmt::format("{} holds no input{}: name the array that the keys are in before the sort starts",
                                     choice.array, choice.type || choice.offset ? " of that type at that offset" : ""));
    if (choice.sort && (*choice.sort == 0 || *choice.sort > sorts.size()))
        throw InputError(
            withNumbers("there is no sort {}: the program makes {} sort{s}", {*choice.sort, sorts.size()}));
    return sorts;
}

} // namespace sortscope
