#include "core/input/tokens.h"

#include "core/base/parallel.h"
#include "core/input/number.h"

#include <fmt/core.h>

#include <algorithm>

namespace sortscope {
namespace {

/// Tokens are found by one thread and converted by all, a batch at a time.
constexpr std::size_t batchTokens = 1U << 15;

struct Refusal {
    std::string_view token;
    Misfit misfit = Misfit::None;
};

struct Conversion {
    char decimalMark = '.';
    /// The type is only a guess, so 3.0 and 1e3 count as floats.
    bool guessed = false;

    template <class Key>
    Misfit operator()(std::string_view token, Key& key) const {
        const Misfit misfit = parseKey(token, key, decimalMark);
        if (std::is_floating_point_v<Key> || !guessed || misfit != Misfit::None)
            return misfit;
        const auto inInteger = [](char c) { return c == '-' || (c >= '0' && c <= '9'); };
        if (std::all_of(token.begin(), token.end(), inInteger))
            return misfit;
        return parseNumber(token, decimalMark).value_or(Number()).plain ? misfit : Misfit::Fraction;
    }
};

template <class Key>
Refusal appendBatch(std::vector<Key>& keys, std::span<const std::string_view> batch, Conversion convert) {
    keys.resize(keys.size() + batch.size());
    Key* const added = keys.data() + keys.size() - batch.size();
    std::vector<Misfit> misfits(batch.size());
    parallelFor(static_cast<u32>(batch.size()), 1U << 12, [&](Range range) {
        for (u32 i = range.begin; i < range.end; ++i) {
            misfits[i] = convert(batch[i], added[i]);
            if (misfits[i] != Misfit::None)
                break;
        }
    });
    const auto first = std::find_if(misfits.begin(), misfits.end(), [](Misfit m) { return m != Misfit::None; });
    return first == misfits.end() ? Refusal() : Refusal{batch[first - misfits.begin()], *first};
}

Refusal fillFromScan(KeyVector& keys, const Source& source, const TokenScan& scan, Conversion convert,
                     const Progress& progress) {
    std::vector<std::string_view> batch;
    Refusal refusal;
    u64 count = 0;
    const auto flush = [&] {
        if (!batch.empty()) {
            checkKeyCount(source, count += batch.size());
            progress.report(batch.back().data() - source.bytes().data(), source.bytes().size());
            refusal = std::visit([&](auto& values) { return appendBatch(values, batch, convert); }, keys);
            batch.clear();
        }
        return refusal.misfit == Misfit::None;
    };
    scan([&](std::string_view token) {
        batch.push_back(token);
        return batch.size() < batchTokens || flush();
    });
    flush();
    return refusal;
}

std::string hintFor(const Refusal& refusal, char decimalMark) {
    if (refusal.misfit != Misfit::NotANumber)
        return "";
    if (refusal.token == "..." || refusal.token == "\xE2\x80\xA6")
        return "; this print-out leaves keys out, so print the whole array, or save it as .npy";
    if (refusal.token.starts_with('[') || refusal.token.starts_with('{'))
        return "; give one flat list of numbers, or a table as CSV";
    if (isNumeric(refusal.token))
        return fmt::format(" where the decimal mark is \"{}\"", decimalMark);
    return "";
}

} // namespace

bool isNumeric(std::string_view token) {
    return parseNumber(token, '.') || parseNumber(token, ',');
}

char findDecimalMark(const Source& source, const TokenScan& scan, char usual) {
    std::optional<char> mark;
    std::string_view doubtful;
    scan([&](std::string_view token) {
        if (std::none_of(token.begin(), token.end(), [](char c) { return c == '.' || c == ','; }))
            return true;
        const bool withPoint = parseNumber(token, '.').has_value();
        if (withPoint != parseNumber(token, ',').has_value())
            mark = withPoint ? '.' : ',';
        else if (withPoint && doubtful.empty() && token.find(usual) == std::string_view::npos)
            doubtful = token;
        return !mark;
    });
    if (!mark && !doubtful.empty()) {
        throw source.errorAt(doubtful.data(), quoteToken(doubtful) +
                                                  " may be a fraction or a number in the thousands; save the numbers "
                                                  "without thousands separators, or give --decimal point or comma");
    }
    return mark.value_or(usual);
}

KeyVector collectKeys(const Source& source, const TokenScan& scan, std::optional<KeyType> type, char decimalMark,
                      const Progress& progress) {
    // A wrong guess mostly fails within the first batch, so trying the types in turn costs little.
    const std::vector<KeyType> guesses =
        type ? std::vector{*type} : std::vector{KeyType::Int32, KeyType::Int64, KeyType::UInt64, KeyType::Float64};
    Refusal refusal;
    for (const KeyType guess : guesses) {
        if (refusal.misfit == Misfit::NotANumber || (refusal.misfit == Misfit::Fraction && guess != KeyType::Float64))
            continue;
        KeyVector keys = emptyKeys(guess);
        refusal = fillFromScan(keys, source, scan, {decimalMark, !type}, progress);
        if (refusal.misfit == Misfit::None)
            return keys;
    }
    const bool mixed = !type && refusal.misfit == Misfit::Rounded;
    throw source.errorAt(refusal.token.data(), (mixed ? "no integer type holds all these keys, and " : "") +
                                                   describeMisfit(refusal.misfit, refusal.token, guesses.back()) +
                                                   hintFor(refusal, decimalMark));
}

void checkKeyCount(const Source& source, u64 count) {
    if (count > maxElements)
        throw source.error(fmt::format("there are more keys than the limit of {}", maxElements));
}

} // namespace sortscope
