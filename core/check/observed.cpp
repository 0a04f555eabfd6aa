#include "core/check/observed.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

/// How far a number may be from what was printed: half a unit of its last digit.
double printingSlack(const std::string& text) {
    const std::size_t exponent = std::min(text.find_first_of("eE"), text.size());
    const std::size_t mark = std::min(text.find('.'), exponent);
    const int decimals = mark == exponent ? 0 : static_cast<int>(exponent - mark - 1);
    const double power = exponent < text.size() ? parseNumber(text.substr(exponent + 1)).value_or(Number{}).real : 0;
    return 0.5000001 * std::pow(10.0, power - decimals);
}

/// Finds the rank of the key that a printed number stands for.
template <class Key>
class KeyFinder {
public:
    KeyFinder(const std::vector<Key>& keys, const Observation& seen) {
        for (const u32 origin : seen.firstOrigins) {
            if (origin >= keys.size())
                continue;
            if (std::isnan(static_cast<double>(keys[origin])))
                nanRank_ = seen.ranks[origin];
            else
                sorted_.emplace_back(keys[origin], seen.ranks[origin]);
        }
        std::sort(sorted_.begin(), sorted_.end());
    }

    u32 exact(const DumpToken& token) const {
        Key key{};
        if (parseKey(token.text, key) != Misfit::None)
            return none;
        if (std::isnan(static_cast<double>(key)))
            return nanRank_;
        const auto found = std::lower_bound(sorted_.begin(), sorted_.end(), std::pair(key, u32{0}));
        return found != sorted_.end() && found->first == key ? found->second : none;
    }

    /// The ranks of the keys that would print as this token: no more than two.
    std::vector<u32> printedAs(const std::string& text, double real) const {
        std::vector<u32> ranks;
        if (!std::is_floating_point_v<Key> || !std::isfinite(real))
            return ranks;
        const double slack = printingSlack(text);
        auto key = std::partition_point(sorted_.begin(), sorted_.end(),
                                        [&](const auto& entry) { return double(entry.first) < real - slack; });
        for (; key != sorted_.end() && double(key->first) <= real + slack && ranks.size() < 2; ++key)
            ranks.push_back(key->second);
        return ranks;
    }

private:
    std::vector<std::pair<Key, u32>> sorted_;
    u32 nanRank_ = none;
};

void rankKeys(Run& run, Observation& seen) {
    const std::vector<u64> codes = run.codes(0);
    const u32 n = run.outline()->n;
    std::vector<std::pair<u64, u32>> order(n);
    for (u32 origin = 0; origin < n; ++origin)
        order[origin] = {codes[origin], origin};
    std::sort(order.begin(), order.end());
    seen.ranks.resize(n);
    for (u32 i = 0; i < n; ++i) {
        if (i == 0 || order[i].first != order[i - 1].first)
            seen.firstOrigins.push_back(order[i].second);
        seen.ranks[order[i].second] = static_cast<u32>(seen.firstOrigins.size()) - 1;
    }
    seen.paddingRank = static_cast<u32>(seen.firstOrigins.size());
    seen.firstOrigins.push_back(n);
    seen.ranks.resize(run.outline()->length, seen.paddingRank);
}

/// By token: the rank of its key, or `none`.
template <class Key>
std::vector<u32> rankTokens(const std::vector<Key>& keys, const Dump& dump, const Observation& seen) {
    const KeyFinder<Key> finder(keys, seen);
    std::vector<u32> ranks(dump.tokens.size(), none);
    std::vector<bool> visited(dump.tokens.size());
    std::vector<bool> printed(seen.paddingRank + 1);
    std::vector<std::tuple<const DumpRow*, u32, std::vector<u32>>> doubtful;
    for (const DumpRow& row : dump.rows) {
        for (const u32 cell : row.keys) {
            if (visited[cell])
                continue;
            visited[cell] = true;
            const DumpToken& token = dump.tokens[cell];
            ranks[cell] = token.number ? finder.exact(token) : seen.paddingRank;
            auto near = token.number ? finder.printedAs(token.text, token.number->real) : std::vector<u32>();
            if (ranks[cell] == none && near.size() == 1)
                ranks[cell] = near[0];
            if (ranks[cell] != none)
                printed[ranks[cell]] = true;
            if (near.size() > 1)
                doubtful.emplace_back(&row, cell, std::move(near));
        }
    }
    // "1" beside "1.25" is exact. But if 1.25 is printed nowhere, "1" may stand for it too.
    for (const auto& [row, cell, near] : doubtful)
        if (!printed[near[0]] || !printed[near[1]])
            throw dump.errorAt(*row, fmt::format("{} could be more than one of the keys; print more digits, with %.{}g",
                                                 quoteToken(dump.tokens[cell].text), sizeof(Key) == 4 ? 9 : 17));
    return ranks;
}

u32 tokenAsIndex(const DumpToken& token, u32 limit) {
    return token.number && token.number->whole && !token.number->negative && token.number->magnitude < limit
               ? static_cast<u32>(token.number->magnitude)
               : none;
}

bool holdsEachIndexOnce(const Dump& dump, const std::vector<u32>& cells, u32 length) {
    std::vector<bool> used(length);
    for (const u32 cell : cells) {
        const u32 index = tokenAsIndex(dump.tokens[cell], length);
        if (dump.tokens[cell].number && (index == none || used[index]))
            return false;
        if (index != none)
            used[index] = true;
    }
    return true;
}

/// Programs pad with a number of their own, such as INT_MAX: the commonest one that is no key. If there is none, their
/// padding equals the last key and cannot be told from it.
void findPadding(const Dump& dump, const Outline& outline, std::vector<u32>& tokenRanks, Observation& seen) {
    std::vector<u64> uses(dump.tokens.size());
    u64 marks = 0;
    u64 paddedRows = 0;
    for (const DumpRow& row : dump.rows) {
        paddedRows += row.keys.size() == outline.length ? 1 : 0;
        for (const u32 cell : row.keys) {
            uses[cell] += tokenRanks[cell] == none ? 1 : 0;
            marks += dump.tokens[cell].number ? 0 : 1;
        }
    }
    const auto commonest = std::max_element(uses.begin(), uses.end());
    if (marks > 0 || commonest == uses.end())
        return;
    if (*commonest > 0 && 2 * *commonest >= paddedRows * (outline.length - outline.n))
        tokenRanks[commonest - uses.begin()] = seen.paddingRank;
    else if (paddedRows > 0)
        std::fill(seen.ranks.begin() + outline.n, seen.ranks.end(), seen.paddingRank - 1);
}

/// By token: the origin that it names. Values are indices, unless the input's row shows others.
std::vector<u32> originsOfTokens(const Dump& dump, const Outline& outline, bool firstIsInput) {
    std::vector<u32> origins(dump.tokens.size(), none);
    const std::vector<u32>& first = dump.rows[0].values;
    if (firstIsInput && !first.empty()) {
        const std::vector<u32> real(first.begin(), first.begin() + outline.n);
        const bool indices = std::all_of(real.begin(), real.end(),
                                         [&](u32 cell) { return tokenAsIndex(dump.tokens[cell], outline.n) != none; });
        for (u32 origin = 0; origin < outline.n && !indices; ++origin) {
            if (origins[real[origin]] != none)
                throw dump.errorAt(dump.rows[0], fmt::format("two keys carry the value {}; give each its index",
                                                             quoteToken(dump.tokens[real[origin]].text)));
            origins[real[origin]] = origin;
        }
        if (!indices)
            return origins;
    }
    for (std::size_t cell = 0; cell < origins.size(); ++cell)
        origins[cell] = tokenAsIndex(dump.tokens[cell], outline.length);
    return origins;
}

/// An argsort may print its keys, which never move, beside its indices.
bool onlyValuesMove(const Dump& dump) {
    const DumpRow& first = dump.rows.front();
    return dump.rows.back().values != first.values &&
           std::all_of(dump.rows.begin(), dump.rows.end(),
                       [&](const DumpRow& row) { return row.keys == first.keys && !row.values.empty(); });
}

void observeIndices(const Dump& dump, const Outline& outline, Observation& seen) {
    seen.indicesOnly = seen.hasOrigins = true;
    for (const DumpRow& row : dump.rows) {
        ObservedRow& observed = seen.rows.emplace_back();
        for (const u32 cell : row.values.empty() ? row.keys : row.values) {
            const u32 origin = dump.tokens[cell].number ? tokenAsIndex(dump.tokens[cell], outline.length) : outline.n;
            observed.ranks.push_back(origin < outline.length ? seen.ranks[origin] : seen.paddingRank + 1 + cell);
            observed.origins.push_back(origin < outline.n ? origin : none);
        }
    }
}

} // namespace

Observation observe(const Dump& dump, Run& run, bool indicesOnly) {
    const Outline& outline = *run.outline();
    for (const DumpRow& row : dump.rows)
        if (row.keys.size() != outline.n && row.keys.size() != outline.length)
            throw dump.errorAt(
                row, fmt::format("this row has {} cells, but the run has {} keys", row.keys.size(), outline.n));
    Observation seen;
    rankKeys(run, seen);
    if (indicesOnly || (outline.algorithm->isNetwork && onlyValuesMove(dump) && seen.paddingRank > 1)) {
        observeIndices(dump, outline, seen);
        return seen;
    }

    std::vector<u32> tokenRanks =
        std::visit([&](const auto& keys) { return rankTokens(keys, dump, seen); }, outline.data().keys);
    const std::vector<u32>& first = dump.rows[0].keys;
    const auto strangers =
        std::count_if(first.begin(), first.end(), [&](u32 cell) { return tokenRanks[cell] == none; });
    if (strangers > outline.length - outline.n + 1 && holdsEachIndexOnce(dump, first, outline.length)) {
        observeIndices(dump, outline, seen);
        return seen;
    }
    if (outline.length > outline.n)
        findPadding(dump, outline, tokenRanks, seen);

    for (const DumpRow& row : dump.rows)
        for (auto& ranks = seen.rows.emplace_back().ranks; const u32 cell : row.keys)
            ranks.push_back(tokenRanks[cell] == none ? seen.paddingRank + 1 + cell : tokenRanks[cell]);
    const bool firstIsInput =
        std::equal(seen.ranks.begin(), seen.ranks.begin() + outline.n, seen.rows[0].ranks.begin());
    const std::vector<u32> origins = originsOfTokens(dump, outline, firstIsInput);
    for (std::size_t row = 0; row < dump.rows.size(); ++row) {
        for (const u32 cell : dump.rows[row].values)
            seen.rows[row].origins.push_back(origins[cell] < outline.n ? origins[cell] : none);
        seen.hasOrigins |= !dump.rows[row].values.empty();
    }
    return seen;
}

} // namespace sortscope
