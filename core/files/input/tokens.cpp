#include "core/files/input/tokens.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/files/input/number.h"
#include "core/files/input/records.h"
#include "core/keys/words.h"

#include <QRegularExpression>

#include <fmt/format.h>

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
    /// The first key's, which all must have.
    std::string unit;

    template <class Key>
    Misfit operator()(std::string_view token, Key& key) const {
        if (unit.empty())
            return convert(token, key);
        const Amount amount(token);
        return amount.unit == unit || !std::ranges::any_of(token, isDigit) ? convert(amount.number, key)
                                                                           : Misfit::NotANumber;
    }

    template <class Key>
    Misfit convert(std::string_view token, Key& key) const {
        const Misfit misfit = parseKey(token, key, decimalMark);
        if (std::is_floating_point_v<Key> || !guessed || misfit != Misfit::None)
            return misfit;
        const auto inInteger = [](char c) { return c == '-' || isDigit(c); };
        if (std::all_of(token.begin(), token.end(), inInteger))
            return misfit;
        return parseNumber(token, decimalMark).value_or(Number()).plain ? misfit : Misfit::Fraction;
    }
};

template <class Key>
Refusal appendBatch(std::vector<Key>& keys, std::span<const std::string_view> batch, const Conversion& convert) {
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

Refusal fillFromScan(KeyVector& keys, const RawInput& source, const TokenScan& scan, const Conversion& convert,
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

std::string whyNoNumber(std::string_view token, std::string_view first, char decimalMark) {
    const std::string message = quoteToken(token) + " is not a number";
    static const QRegularExpression shortened(R"(^(?:\.\.\.?|\x{2026}|\x{22EE})$)");
    static const QRegularExpression code(R"(\w[([]|::|[\])]\*|\d\.\.)");
    if (matches(shortened, token))
        return message + "; this print-out leaves keys out, so print the whole array, or save it as .npy or CSV";
    if (matches(code, token))
        return message + "; sortscope does not run code, so give the keys that it makes";
    if (token.starts_with('[') || token.starts_with('{'))
        return message + "; give one flat list, or a table";
    if (isAmount(token) && Amount(token).unit != Amount(first).unit)
        return fmt::format("{} and {} have different units; write all keys in one", quoteToken(first),
                           quoteToken(token));
    return isAmount(token) ? fmt::format("{} where the decimal mark is \"{}\"", message, decimalMark) : message;
}

/// Empty if a number stands among them, since one of the two kinds is then a mistake.
std::optional<Dataset> collectWords(const RawInput& source, const TokenScan& scan, const Progress& progress) {
    std::vector<std::string> words;
    std::string form;
    bool mixed = false;
    scan([&](std::string_view token) {
        form = words.empty() ? timeForm(token) : form;
        if ((mixed = isAmount(token) && std::ranges::any_of(token, isDigit)))
            return false;
        if (form.empty() ? !isWord(token) : timeForm(token) != form) {
            if ((mixed = words.empty()))
                return false;
            throw source.errorAt(token.data(), fmt::format("{} is not a {} like {}", quoteToken(token),
                                                           form.empty() ? "word" : "date or time of one form",
                                                           quoteToken(words.front())));
        }
        words.push_back(unescaped(token));
        checkKeyCount(source, words.size());
        if (words.size() % batchTokens == 0)
            progress.report(token.data() - source.bytes().data(), source.bytes().size());
        return true;
    });
    return mixed || (form.empty() && std::ranges::all_of(words, isValue)) ? std::nullopt
                                                                          : std::optional(keysOfWords(words));
}

} // namespace

std::vector<Reading> decimalReadings() {
    return {{"with decimal commas", "--decimal", "comma"}, {"with decimal points", "--decimal", "point"}};
}

AmbiguousInput firstLineInDoubt(const RawInput& source, const char* place, std::string_view doubt) {
    const u32 line = source.lineOf(place);
    return {source.errorAt(place, doubt),
            {{fmt::format("without line {}", line), "--lines", fmt::format("{}-", line + 1)},
             {fmt::format("with line {}", line), "--lines", fmt::format("{}-", line)}}};
}

char findDecimalMark(const RawInput& source, const TokenScan& scan, char usual) {
    std::optional<char> mark;
    std::string_view doubtful;
    scan([&](std::string_view token) {
        if (std::none_of(token.begin(), token.end(), [](char c) { return c == '.' || c == ','; }))
            return true;
        const std::string number = Amount(token).number;
        const bool withPoint = parseNumber(number, '.').has_value();
        if (withPoint != parseNumber(number, ',').has_value())
            mark = withPoint ? '.' : ',';
        else if (withPoint && doubtful.empty() && !contains(token, usual) && isAmount(token))
            doubtful = token;
        return !mark;
    });
    if (!mark && !doubtful.empty()) {
        throw AmbiguousInput(
            source.errorAt(doubtful.data(), quoteToken(doubtful) + " may be a fraction or a number in the thousands"),
            decimalReadings());
    }
    return mark.value_or(usual);
}

Dataset collectKeys(const RawInput& source, const TokenScan& all, const ReadOptions& options, char decimalMark,
                    const Progress& progress) {
    const TokenScan some = [&](const TokenSink& sink) {
        u32 count = 0;
        all([&](std::string_view token) { return sink(token) && ++count < options.mostKeys; });
    };
    const TokenScan& scan = options.mostKeys == none ? all : some;
    std::string_view first;
    scan([&](std::string_view token) { return !std::ranges::any_of(first = token, isDigit) && isAmount(token); });
    const bool hasUnit = isAmount(first) && !parseNumber(first, '.') && !parseNumber(first, ',');
    const std::optional<KeyType> type = options.type;
    const Conversion conversion{decimalMark, !type, hasUnit ? Amount(first).unit : ""};

    // A wrong guess mostly fails within the first batch, so trying the types in turn costs little.
    const std::vector<KeyType> guesses =
        type ? std::vector{*type} : std::vector{KeyType::Int32, KeyType::Int64, KeyType::UInt64, KeyType::Float64};
    Refusal refusal;
    for (const KeyType guess : guesses) {
        if (refusal.misfit == Misfit::NotANumber || (refusal.misfit == Misfit::Fraction && guess != KeyType::Float64))
            continue;
        KeyVector keys = emptyKeys(guess);
        refusal = fillFromScan(keys, source, scan, conversion, progress);
        if (refusal.misfit == Misfit::None)
            return {std::move(keys)};
    }
    if (refusal.misfit == Misfit::NotANumber) {
        if (std::optional<Dataset> words = type ? std::nullopt : collectWords(source, scan, progress))
            return std::move(*words);
        throw source.errorAt(refusal.token.data(), whyNoNumber(refusal.token, first, decimalMark));
    }
    const bool mixed = !type && refusal.misfit == Misfit::Rounded;
    throw source.errorAt(refusal.token.data(), (mixed ? "no integer type holds all these keys, and " : "") +
                                                   describeMisfit(refusal.misfit, refusal.token, guesses.back()));
}

void reportReading(const RawInput& source, const ReadOptions& options, const Dataset& data, std::string_view column,
                   std::string_view body) {
    if (!options.notify)
        return;
    const u32 line = body.empty() ? 1 : source.lineOf(trimSpaces(body).data());
    options.notify(fmt::format("{}: took {}{}{}{}", source.name(),
                               withNumbers(column.empty() ? "a list of {} key{s}" : "{} row{s} of ", {data.size()}),
                               column, line > 1 ? fmt::format(", from line {}", line) : "",
                               data.words ? ", as words" : ""));
}

void checkKeyCount(const RawInput& source, u64 count) {
    if (count > maxElements)
        throw source.error(fmt::format("there are more keys than the limit of {}", maxElements));
}

} // namespace sortscope
