#include "core/recorded/keys/guesses.h"

#include "core/recorded/keys/inputs.h"

#include <QRegularExpression>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace sortscope {
namespace {

constexpr std::size_t mostEndings = 16;
constexpr u32 mostParts = 6;
constexpr u32 mostPooledKeys = 1 << 22;

/// An array as the host fetched it, or as it was left.
struct Ending {
    u32 array = 0;
    Range bytes;
    u32 time = 0;
    const Transfer* download = nullptr;
};

class SortGuesser {
public:
    SortGuesser(const Capture& capture, const ArrayHistory& history, const KeyChoice& choice)
        : capture_(capture), history_(history), choice_(choice), comparisons_(countComparisons(capture)) {
        static const QRegularExpression anywhere("sort(?!scope)|bitonic|batcher",
                                                 QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression kernel("odd_?even|even_?odd|merge|radix|rank|quick|bubble|split|digit",
                                               QRegularExpression::CaseInsensitiveOption);
        std::set<std::string> kernels;
        for (const CapturedLaunch& launch : capture.launches)
            kernels.insert(launch.kernel);
        speaksOfSorting_ = !capture.sorts.empty() || QString::fromStdString(codeOf(capture)).contains(anywhere) ||
                           QString::fromStdString(fmt::to_string(fmt::join(kernels, " "))).contains(kernel);
    }

    std::vector<SortGuess> run() const {
        std::vector<SortGuess> guesses;
        for (const Arrival& arrival : findArrivals(capture_, history_))
            if (choice_.array.empty() || capture_.report.arrayNames[arrival.array] == choice_.array)
                if (std::optional<SortGuess> guess = bestGuess(arrival);
                    guess && (isSort(*guess) || !choice_.array.empty()))
                    guesses.push_back(std::move(*guess));
        return guesses;
    }

private:
    bool isSort(const SortGuess& guess) const {
        if (guess.sort.result)
            return guess.sort.isMeantToSort || (guess.sortsUnsorted() && (guess.sort.n() > 3 || guess.wasCompared));
        return speaksOfSorting_ ? guess.isUploaded() || guess.wasCompared : guess.wasCompared && !capture_.isComplete;
    }

    /// The latest first.
    std::vector<Ending> endingsOf(const Arrival& arrival) const {
        std::vector<Ending> endings;
        for (auto copy = capture_.transfers.rbegin(); copy != capture_.transfers.rend(); ++copy) {
            // The host fetches a result before it sends the next input.
            const u32 time = hostTime(copy->afterPass) - (hostTime(copy->afterPass) == arrival.replacedAt);
            if (copy->kind != Transfer::Kind::Download || time >= arrival.replacedAt ||
                (time <= (arrival.time | 1) && !capture_.launches.empty()))
                continue;
            const Range bytes{copy->stretch.offset, copy->stretch.offset + copy->bytes};
            const auto known = std::ranges::find_if(endings, [&](const Ending& ending) {
                return ending.array == copy->stretch.array && (ending.time == time || ending.bytes.overlaps(bytes));
            });
            if (known == endings.end() && endings.size() < mostEndings)
                endings.push_back({copy->stretch.array, bytes, time, &*copy});
            else if (known != endings.end() && known->time == time)
                known->bytes = {lesser(known->bytes.begin, bytes.begin), greater(known->bytes.end, bytes.end)};
        }
        if (!capture_.isComplete && arrival.replacedAt == none)
            endings.clear();
        const std::size_t downloads = endings.size();
        for (u32 array = 0; array < capture_.arrays.size() && (capture_.isComplete || arrival.replacedAt != none);
             ++array) {
            const std::span writes = history_.writes(array, arrival.time, arrival.replacedAt - 1);
            const auto last = std::ranges::find_if(writes.rbegin(), writes.rend(),
                                                   [](const auto& write) { return write.time % 2 == 0; });
            if (last != writes.rend() && endings.size() < downloads + mostEndings)
                endings.push_back({array,
                                   array == arrival.array ? arrival.bytes : Range{0, capture_.arrays[array].bytes},
                                   last->time});
        }
        // Managed keys that no kernel has changed.
        if (capture_.isComplete && capture_.arrays[arrival.array].space == ArraySpace::Managed && endings.empty())
            endings.push_back(
                {arrival.array, arrival.bytes, launchTime(static_cast<u32>(capture_.launches.size())) | 1});
        return endings;
    }

    /// One allocation may be several arrays of one size, such as keys, values and room for both.
    std::optional<SortGuess> bestGuess(const Arrival& arrival) const {
        const std::vector<Ending> endings = endingsOf(arrival);
        std::optional<SortGuess> whole = bestGuess(arrival, endings);
        const auto own = std::ranges::find(endings, arrival.array, &Ending::array);
        if (!whole || own == endings.end() || whole->sort.isPermutation || whole->sort.n() > mostPooledKeys)
            return whole;
        const u32 cell = whole->sort.field.stride;
        for (u32 parts = 2; parts <= mostParts; ++parts) {
            const u32 bytes = arrival.bytes.size() / parts;
            if (arrival.bytes.size() % (parts * cell) != 0 || bytes < 4 * cell)
                continue;
            std::vector<Ending> pieces;
            for (u32 begin = own->bytes.begin; begin + bytes <= own->bytes.end && pieces.size() < mostParts;
                 begin += bytes)
                pieces.push_back({own->array, {begin, begin + bytes}, own->time, own->download});
            for (Arrival part = {arrival.array,
                                 {arrival.bytes.begin, arrival.bytes.begin + bytes},
                                 arrival.time,
                                 arrival.replacedAt};
                 part.bytes.end <= arrival.bytes.end; part.bytes = {part.bytes.end, part.bytes.end + bytes})
                if (std::optional<SortGuess> guess = findSorted(*whole, part, pieces))
                    return guess;
        }
        return whole;
    }

    /// A stretch that is merely sorted where it lies may be all that a faulty sort has done.
    std::optional<SortGuess> findSorted(const SortGuess& whole, const Arrival& part,
                                        const std::vector<Ending>& pieces) const {
        const KeyField& field = whole.sort.field;
        const auto keysOf = [&](Range bytes, u32 time) {
            return field.read(history_.read(part.array, bytes, time).bytes);
        };
        const u64 hash = unorderedHash(keysOf(part.bytes, part.time));
        for (const Ending& piece : pieces) {
            if (piece.bytes == part.bytes || unorderedHash(keysOf(piece.bytes, piece.time)) != hash)
                continue;
            if (std::optional<SortGuess> guess = bestGuess(part, {piece}); guess && guess->sortsUnsorted())
                return guess;
        }
        return std::nullopt;
    }

    std::optional<SortGuess> bestGuess(const Arrival& arrival, const std::vector<Ending>& endings) const {
        std::optional<SortGuess> best;
        const auto merit = [&](const SortGuess& guess) {
            const CapturedSort& sort = guess.sort;
            const bool isFetched = sort.download != nullptr ||
                                   (sort.result && capture_.arrays[sort.result->array].space == ArraySpace::Managed);
            return std::tuple(sort.result.has_value(), isFetched, guess.hasChanged, sort.isSorted && sort.isPermutation,
                              guess.sortsUnsorted(), sort.isPermutation, sort.result ? sort.result->time : 0);
        };
        for (const KeyField& field : possibleFields(capture_, history_, arrival, choice_)) {
            SortGuess start{{field,
                             {arrival.array,
                              {divideUp(arrival.bytes.begin, field.stride), arrival.bytes.end / field.stride},
                              arrival.time}}};
            if (start.sort.input.cells.empty() || start.sort.input.cells.size() > maxElements)
                continue;
            start.sort.keys = field.read(history_, arrival.array, start.sort.input.cells, arrival.time);
            start.wasSorted = findDescents(field, start.sort.keys, false).empty();
            start.wasCompared = 2 * comparisons_[arrival.array] >= lesser(start.sort.n(), mostAccesses / 64);
            start.comparisons = comparisons_[arrival.array];
            start.busy = {arrival.time + 1, lesser(arrival.replacedAt, launchTime(mostLaunches + 1))};
            for (const Ending& ending : endings)
                if (std::optional<SortGuess> guess = withEnding(start, ending);
                    guess && (!best || merit(*guess) > merit(*best)))
                    best = std::move(guess);
            start.sort.dropPadding(none);
            if (!best)
                best = std::move(start);
        }
        return best;
    }

    std::optional<SortGuess> withEnding(SortGuess guess, const Ending& ending) const {
        CapturedSort& sort = guess.sort;
        const CapturedArray& array = capture_.arrays[ending.array];
        const CapturedArray& inputArray = capture_.arrays[sort.input.array];
        sort.download = ending.download;
        const std::span writes = history_.writes(ending.array, sort.input.time, ending.time);
        guess.hasChanged = !writes.empty();
        // The host may fetch the wrong array, which it has only cleared.
        const bool isBlank =
            std::ranges::all_of(history_.writes(ending.array, 0, ending.time), &ArrayHistory::Write::isFill);
        if (!guess.hasChanged && ending.array != sort.input.array && !isBlank)
            return std::nullopt;
        if (guess.hasChanged)
            guess.busy = {writes.front().time, writes.back().time + 1};
        SortGuess byIndices = guess;
        const bool couldBeKeys =
            array.cellBytes == inputArray.cellBytes && placeResult(guess, ending) && guess.isResult;
        if (couldBeKeys && sort.isPermutation && sort.isSorted)
            return guess;
        byIndices.sort.sortsIndices = true;
        const bool couldBeIndices = array.cellBytes == 4 && array.type <= KeyType::UInt32 &&
                                    ending.array != sort.input.array &&
                                    history_.writes(sort.input.array, sort.input.time, ending.time).empty() &&
                                    placeResult(byIndices, ending) && byIndices.sort.isPermutation;
        if (couldBeIndices && byIndices.sort.isSorted && (byIndices.isReordered || guess.wasCompared))
            return byIndices;
        if (couldBeIndices && holdsRanks(byIndices.sort))
            return std::nullopt;
        if (couldBeIndices && guess.wasCompared && !sort.isPermutation)
            return byIndices;
        return couldBeKeys ? std::optional(guess) : std::nullopt;
    }

    /// Chooses the cells of an ending that are the result, and judges them.
    bool placeResult(SortGuess& guess, const Ending& ending) const {
        CapturedSort& sort = guess.sort;
        const KeyField field = sort.movingField();
        const Range fetched{ending.bytes.begin / field.stride, ending.bytes.end / field.stride};
        sort.dropPadding(ending.download ? fetched.size() : none);
        const u32 n = sort.n();
        const u32 cells = capture_.arrays[ending.array].bytes / field.stride;
        KeyBits wanted = sort.keys;
        if (sort.sortsIndices)
            std::iota(wanted.begin(), wanted.end(), 0);
        const u64 hash = unorderedHash(wanted);
        // Padding may have gone to either end. A host that fetches just n cells has said where they are.
        for (const u32 first : {fetched.begin, fetched.end - n, fetched.size() == n ? none : 0}) {
            if (cells < n || first > cells - n)
                continue;
            const Snippet place{ending.array, {first, first + n}, ending.time};
            sort.isPermutation = unorderedHash(field.read(history_, place.array, place.cells, place.time)) == hash;
            if (sort.isPermutation || !sort.result)
                sort.result = place;
            if (sort.isPermutation)
                break;
        }
        if (!sort.result)
            return false;
        const KeyBits keys = sort.resultKeys(history_);
        const std::size_t falls = findDescents(sort.field, keys, false).size();
        const std::size_t rises = findDescents(sort.field, keys, true).size();
        sort.isSorted = falls == 0 || rises == 0;
        sort.descending = sort.isSorted ? falls > 0 : 3 * rises < falls;
        guess.isReordered = keys != sort.keys;
        guess.kept = 1;
        if (!sort.isPermutation) {
            guess.kept =
                1 - static_cast<double>(
                        unmatched(wanted, field.read(history_, ending.array, sort.result->cells, ending.time)).size()) /
                        n;
            // The merge of two arrays has all the keys of each.
            if (fetched.size() > n && ending.download &&
                unmatched(wanted, field.read(history_, ending.array, fetched, ending.time)).empty())
                return false;
        }
        // Chance gives about as many falls as rises, give or take the root of n / 3.
        const double lean = std::abs(static_cast<double>(falls) - static_cast<double>(rises)) / std::sqrt(n / 3.0);
        const bool wasOrdered = guess.wasSorted || findDescents(sort.field, sort.keys, true).empty();
        const bool showsOrder =
            !wasOrdered && lean > 3.5 && (sort.isPermutation || (guess.kept >= 0.75 && guess.wasCompared));
        const bool comparesMuch =
            comparisons_[sort.input.array] >= lesser(n + n / 2, mostAccesses / 64) && guess.kept >= 0.75;
        sort.isMeantToSort = speaksOfSorting_ || showsOrder || comparesMuch;
        guess.isResult = sort.isPermutation || guess.kept >= 0.5 || holdsOnlyKeys(guess, keys);
        return true;
    }

    /// As after many swaps that each overwrite a key. One more value may stand for the cells that nothing wrote.
    bool holdsOnlyKeys(const SortGuess& guess, const KeyBits& result) const {
        const std::set<u64> keys(guess.sort.keys.begin(), guess.sort.keys.end());
        std::set<u64> others;
        std::ranges::copy_if(result, std::inserter(others, others.end()),
                             [&](u64 bits) { return !keys.contains(bits); });
        return speaksOfSorting_ && (guess.sort.download || guess.sort.result->array == guess.sort.input.array) &&
               others.size() <= 1;
    }

    /// Ranks are a permutation too: they say where each key goes, and not which goes there.
    bool holdsRanks(const CapturedSort& sort) const {
        KeyBits scattered(sort.n());
        u32 origin = 0;
        for (const u64 rank :
             sort.movingField().read(history_, sort.result->array, sort.result->cells, sort.result->time))
            scattered.at(rank) = sort.keys[origin++];
        return findDescents(sort.field, scattered, false).empty() || findDescents(sort.field, scattered, true).empty();
    }

    const Capture& capture_;
    const ArrayHistory& history_;
    const KeyChoice& choice_;
    std::vector<u64> comparisons_;
    bool speaksOfSorting_ = false;
};

} // namespace

std::vector<SortGuess> guessSorts(const Capture& capture, const ArrayHistory& history, const KeyChoice& choice) {
    return SortGuesser(capture, history, choice).run();
}

} // namespace sortscope
