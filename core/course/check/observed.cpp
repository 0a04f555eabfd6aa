#include "core/course/check/observed.h"

#include "core/files/input/number.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

namespace sortscope {
namespace {

/// So many different numbers that are no keys keep their text. No verdict shows more.
constexpr std::size_t mostStrangers = 1U << 16;

/// How far a number may be from what was printed: half a unit of its last digit.
double printingSlack(std::string_view text) {
    const std::size_t exponent = std::min(text.find_first_of("eE"), text.size());
    const std::size_t mark = std::min(text.find_first_of(".,"), exponent);
    const int decimals = mark == exponent ? 0 : static_cast<int>(exponent - mark - 1);
    const double power = exponent < text.size() ? parseNumber(text.substr(exponent + 1)).value_or(Number{}).real : 0;
    return 0.5000001 * std::pow(10.0, power - decimals);
}

/// The rank of the key that the text at an index of a row stands for, or `none`. If the text is also what another key
/// rounds to, `rival` gets that one's rank.
using FindRank = std::function<u32(std::string_view text, u32 index, u32& rival)>;

/// Ranks the keys, and is then their FindRank. It is all that depends on their type.
template <class Key>
class KeyFinder {
public:
    KeyFinder(const std::vector<Key>& keys, const Dump& dump, Observation& seen)
        : keys_(keys), dump_(dump), seen_(seen) {
        sorted_.reserve(keys.size());
        for (u32 origin = 0; origin < keys.size(); ++origin)
            sorted_.emplace_back(keys[origin], origin);
        const auto nans =
            std::partition(sorted_.begin(), sorted_.end(), [](const auto& entry) { return !isNan(entry.first); });
        std::sort(sorted_.begin(), nans, [](const auto& a, const auto& b) { return a.first < b.first; });
        const u32 nanOrigin = nans == sorted_.end() ? none : nans->second;
        seen.ranks.assign(keys.size(), none);
        for (auto entry = sorted_.begin(); entry != nans; ++entry) {
            if (count_ == 0 || entry->first != sorted_[count_ - 1].first)
                sorted_[count_++] = *entry;
            seen.ranks[entry->second] = count_ - 1;
        }
        sorted_.resize(count_);
        for (u32 place = pageSize; place < count_; place += pageSize)
            pages_.push_back(sorted_[place].first);
        for (u32& rank : seen.ranks)
            rank = rank == none ? count_ : turned(rank);
        seen.firstOrigins.reserve(count_ + 2);
        for (u32 rank = 0; rank < count_; ++rank)
            seen.firstOrigins.push_back(sorted_[turned(rank)].second);
        if (nanOrigin != none)
            seen.firstOrigins.push_back(nanOrigin);
        seen.paddingRank = static_cast<u32>(seen.firstOrigins.size());
        seen.firstOrigins.push_back(seen.n);
        seen.lastKey = count_ > 0 ? double(sorted_[turned(count_ - 1)].first) : NAN;
    }

    u32 operator()(std::string_view text, u32 index, u32& rival) {
        Key key{};
        if (const auto word = dump_.words.find(text); word != dump_.words.end())
            key = static_cast<Key>(word->second);
        else if (!dump_.words.empty() || parseKey(text, key, dump_.decimalMark) != Misfit::None)
            return none;
        if (isNan(key))
            return count_ < seen_.paddingRank ? count_ : none;
        // The input and a sorted row need no search.
        const bool isInput = index < keys_.size() && keys_[index] == key;
        if (isInput && std::is_integral_v<Key>)
            return seen_.ranks[index];
        if (isInput)
            place_ = turned(seen_.ranks[index]);
        else if (holds(place_ + 1, key) || holds(place_ - 1, key))
            place_ += holds(place_ + 1, key) ? 1 : -1;
        else if (!holds(place_, key))
            place_ = search(key);
        u32 rank = holds(place_, key) ? turned(place_) : none;
        if constexpr (std::is_floating_point_v<Key>) {
            const double slack = printingSlack(text);
            for (const u32 near : {place_, place_ - 1, place_ + 1, place_ - 2})
                if (near < count_ && turned(near) != rank && std::abs(double(sorted_[near].first) - key) <= slack)
                    (rank == none ? rank : rival) = turned(near);
        }
        return rank;
    }

private:
    using Entry = std::pair<Key, u32>;
    static constexpr u32 pageSize = 64;

    u32 search(Key key) const {
        const auto begin = static_cast<u32>(std::ranges::upper_bound(pages_, key) - pages_.begin()) * pageSize;
        const auto page = std::span(sorted_).subspan(begin, lesser(pageSize, count_ - begin));
        return begin + static_cast<u32>(std::ranges::lower_bound(page, key, {}, &Entry::first) - page.begin());
    }

    static bool isNan(Key key) { return std::isnan(static_cast<double>(key)); }
    bool holds(u32 place, Key key) const { return place < count_ && sorted_[place].first == key; }
    /// From a place in `sorted_` to a rank, and back.
    u32 turned(u32 place) const { return seen_.descending ? count_ - 1 - place : place; }

    const std::vector<Key>& keys_;
    const Dump& dump_;
    const Observation& seen_;
    /// The distinct keys that are not NaN, ascending, each with an origin.
    std::vector<Entry> sorted_;
    /// The first key of each page of them but the first, so that most of a search stays in the cache.
    std::vector<Key> pages_;
    u32 count_ = 0;
    u32 place_ = 0;
};

class Observer {
public:
    Observer(Dump& dump, const Outline& outline, Observation& seen)
        : dump_(dump), outline_(outline), seen_(seen),
          findRank_(std::visit([&](const auto& keys) { return FindRank(KeyFinder(keys, dump, seen)); },
                               outline.data().keys)) {}

    void observe(bool indicesOnly) {
        seen_.ranks.resize(outline_.length, seen_.paddingRank);
        seen_.rows.resize(dump_.rows.size());
        if (indicesOnly || (algorithmOf(outline_).isNetwork && onlyValuesMove() && seen_.paddingRank > 1) ||
            startsWithIndices())
            return readIndices();
        readKeyRows();
        if (outline_.length > outline_.n)
            findPadding();
        readValues();
    }

private:
    u32 asIndex(u32 cell, u32 limit) const {
        u32 index = 0;
        return parseKey(dump_.cell(cell), index, dump_.decimalMark) == Misfit::None && index < limit ? index : none;
    }

    u32 strangerRank(std::string_view text) {
        if (isPaddingMark(text))
            return seen_.paddingRank;
        const std::string_view kept = strangers_.size() < mostStrangers || strangers_.contains(text) ? text : "?";
        const auto [entry, added] = strangers_.try_emplace(kept, seen_.paddingRank + seen_.otherTexts.size());
        if (added)
            seen_.otherTexts.emplace_back(kept);
        return entry->second;
    }

    /// An argsort may print its keys, which never move, beside its indices.
    bool onlyValuesMove() const {
        const auto same = [&](const std::vector<u32>& a, const std::vector<u32>& b) {
            return std::ranges::equal(a, b, [&](u32 x, u32 y) { return dump_.cell(x) == dump_.cell(y); });
        };
        const DumpRow& first = dump_.rows.front();
        return std::ranges::all_of(
                   dump_.rows, [&](const DumpRow& row) { return !row.values.empty() && same(row.keys, first.keys); }) &&
               !same(dump_.rows.back().values, first.values);
    }

    /// The first row holds each index once, and they are no keys.
    bool startsWithIndices() const {
        const std::vector<u32>& cells = dump_.rows[0].keys;
        std::vector<bool> used(outline_.length);
        u32 strangers = 0;
        for (u32 i = 0, rival = none; i < cells.size(); ++i) {
            if (isPaddingMark(dump_.cell(cells[i])))
                continue;
            const u32 index = asIndex(cells[i], outline_.length);
            if (index == none || used[index])
                return false;
            used[index] = true;
            strangers += findRank_(dump_.cell(cells[i]), i, rival) == none ? 1 : 0;
        }
        return strangers > outline_.length - outline_.n + 1;
    }

    void readIndices() {
        seen_.indicesOnly = seen_.hasOrigins = true;
        for (std::size_t row = 0; row < dump_.rows.size(); ++row) {
            for (const u32 cell : dump_.rows[row].values.empty() ? dump_.rows[row].keys : dump_.rows[row].values) {
                const u32 origin = asIndex(cell, outline_.length);
                seen_.rows[row].ranks.push_back(origin != none ? seen_.ranks[origin] : strangerRank(dump_.cell(cell)));
                seen_.rows[row].origins.push_back(origin < outline_.n ? origin : none);
            }
        }
    }

    void readKeyRows() {
        std::vector<bool> printed(seen_.paddingRank);
        // By the rank of a key that a text could stand for: the error, if that key is never printed in its own right.
        std::map<u32, std::pair<const DumpRow*, std::string_view>> doubts;
        for (std::size_t row = 0; row < dump_.rows.size(); ++row) {
            std::vector<u32>& cells = seen_.rows[row].ranks = std::move(dump_.rows[row].keys);
            for (u32 index = 0; index < cells.size(); ++index) {
                const std::string_view text = dump_.cell(cells[index]);
                u32 rival = none;
                const u32 rank = findRank_(text, index, rival);
                cells[index] = rank == none ? strangerRank(text) : rank;
                if (rank != none)
                    printed[rank] = true;
                if (rival != none)
                    doubts.try_emplace(rival, &dump_.rows[row], text);
            }
        }
        // "1" beside "1.25" is exact. But if 1.25 is printed nowhere, "1" may stand for it too.
        for (const auto& [rank, doubt] : doubts)
            if (!printed[rank])
                throw dump_.errorAt(*doubt.first,
                                    fmt::format("{} could be more than one of the keys; print more digits, with %.{}g",
                                                quoteToken(doubt.second),
                                                outline_.data().type() == KeyType::Float32 ? 9 : 17));
    }

    /// Programs pad with a number of their own, such as INT_MAX: the commonest one that is no key. If padded rows have
    /// none, their padding equals the last key and cannot be told from it.
    void findPadding() {
        std::vector<u64> uses(seen_.otherTexts.size());
        u64 paddedRows = 0;
        for (const ObservedRow& row : seen_.rows) {
            paddedRows += row.ranks.size() == outline_.length ? 1 : 0;
            for (const u32 rank : row.ranks)
                if (rank >= seen_.paddingRank)
                    ++uses[rank - seen_.paddingRank];
        }
        const auto commonest = static_cast<u32>(std::ranges::max_element(uses) - uses.begin());
        if (uses[0] > 0)
            return;
        const u32 rank = seen_.paddingRank + commonest;
        const double number = parseNumber(seen_.otherTexts[commonest]).value_or(Number{}).real;
        const bool followsAllKeys = seen_.descending ? number < seen_.lastKey : number > seen_.lastKey;
        // Rows of n cells show padding only while it lies among the keys, and never in the result.
        if (uses[commonest] > 0 &&
            (paddedRows > 0 ? std::ranges::count(seen_.rows[0].ranks, rank) == outline_.length - outline_.n ||
                                  2 * uses[commonest] >= paddedRows * (outline_.length - outline_.n)
                            : followsAllKeys && !std::ranges::count(seen_.rows.back().ranks, rank))) {
            seen_.otherTexts[0] = seen_.otherTexts[commonest];
            for (ObservedRow& row : seen_.rows)
                std::ranges::replace(row.ranks, rank, seen_.paddingRank);
        } else if (paddedRows > 0) {
            std::fill(seen_.ranks.begin() + outline_.n, seen_.ranks.end(), seen_.paddingRank - 1);
        }
    }

    /// Values are indices, unless the input's row shows others.
    void readValues() {
        const std::vector<u32>& first = dump_.rows[0].values;
        std::unordered_map<std::string_view, u32> origins;
        bool areIndices = true;
        for (u32 origin = 0; origin < outline_.n && !first.empty(); ++origin)
            areIndices &= asIndex(first[origin], outline_.n) == origin;
        if (!areIndices &&
            std::equal(seen_.ranks.begin(), seen_.ranks.begin() + outline_.n, seen_.rows[0].ranks.begin()))
            for (u32 origin = 0; origin < outline_.n; ++origin)
                if (!origins.emplace(dump_.cell(first[origin]), origin).second)
                    throw dump_.errorAt(dump_.rows[0], fmt::format("two keys carry the value {}; give each its index",
                                                                   quoteToken(dump_.cell(first[origin]))));
        for (std::size_t row = 0; row < dump_.rows.size(); ++row) {
            for (const u32 cell : dump_.rows[row].values) {
                const auto found = origins.find(dump_.cell(cell));
                seen_.rows[row].origins.push_back(found != origins.end() ? found->second
                                                  : origins.empty()      ? asIndex(cell, outline_.n)
                                                                         : none);
                seen_.hasOrigins = true;
            }
        }
    }

    Dump& dump_;
    const Outline& outline_;
    Observation& seen_;
    FindRank findRank_;
    std::unordered_map<std::string_view, u32> strangers_;
};

} // namespace

bool Observation::holds(u32 row, u32 index, u32 origin, Compared compared) const {
    const ObservedRow& printed = rows[row];
    return printed.ranks[index] == ranks[origin] &&
           (compared == Compared::Keys || printed.origins.empty() || origin >= n || printed.origins[index] == origin);
}

std::vector<u32> Observation::asPrinted(u32 row, std::vector<u32> origins) const {
    if (rows[row].ranks.size() < origins.size() && !rows[row].showsPadding)
        std::erase_if(origins, [&](u32 origin) { return origin >= n; });
    origins.resize(rows[row].ranks.size());
    return origins;
}

u32 Observation::differences(u32 row, const std::vector<u32>& origins, Compared compared, u32 limit) const {
    const std::size_t cells = rows[row].ranks.size();
    const bool skipsPadding = cells < origins.size() && !rows[row].showsPadding;
    u32 count = 0;
    u32 index = 0;
    for (auto origin = origins.begin(); origin != origins.end() && index < cells && count < limit; ++origin)
        if (!skipsPadding || *origin < n)
            count += holds(row, index++, *origin, compared) ? 0 : 1;
    return count;
}

Observation observe(Dump& dump, const Outline& outline, bool indicesOnly) {
    for (const DumpRow& row : dump.rows)
        if (row.keys.size() != outline.n && row.keys.size() != outline.length)
            throw dump.errorAt(
                row, fmt::format("this row has {} cells, but the run has {} keys", row.keys.size(), outline.n));
    Observation seen{.n = outline.n, .descending = outline.spec.descending};
    Observer(dump, outline, seen).observe(indicesOnly);
    for (ObservedRow& row : seen.rows)
        row.showsPadding = outline.length > outline.n && std::ranges::count(row.ranks, seen.paddingRank) > 0;
    return seen;
}

} // namespace sortscope
