#include "core/sorts/algorithms/radix_digits.h"

#include "core/base/text.h"

#include <algorithm>

namespace sortscope {

bool hasDecimalDigits(const Dataset& data) {
    const auto check = []<class Key>(const std::vector<Key>& keys) {
        if constexpr (std::is_integral_v<Key> && std::is_signed_v<Key>)
            return std::ranges::none_of(keys, [](Key key) { return key < 0; });
        return std::is_integral_v<Key>;
    };
    return std::visit(check, data.keys);
}

std::vector<u64> differingDecimalPlaces(const Dataset& data) {
    std::vector<u64> places;
    const auto collect = [&]<class Key>(const std::vector<Key>& keys) {
        if constexpr (std::is_integral_v<Key>) {
            const auto magnitude = [](Key key) { return u64{static_cast<std::make_unsigned_t<Key>>(key)}; };
            u64 place = 1;
            for (u64 rest = keys.empty() ? 0 : magnitude(std::ranges::max(keys)); rest > 0; rest /= 10, place *= 10) {
                const u64 firstDigit = magnitude(keys[0]) / place % 10;
                if (std::ranges::any_of(keys, [&](Key key) { return magnitude(key) / place % 10 != firstDigit; }))
                    places.push_back(place);
            }
        }
    };
    std::visit(collect, data.keys);
    return places;
}

std::string flipOfBits(const RunSpec& spec, u64 bits, u64 flipped) {
    if (isFloatType(spec.data->type()))
        return " of an integer that sorts as the float does";
    if (flipped == 0)
        return {};
    if (!spec.descending)
        return " with the sign bit flipped";
    return flipped == bits ? " inverted" : " inverted but for the sign";
}

void addRulesForBits(const Dataset& data, std::vector<std::string>& rules) {
    if (!hasDecimalDigits(data))
        rules.emplace_back("The digits are those of a key's bits with the sign bit flipped; a negative float has "
                           "all its bits flipped.");
    if (const auto& words = data.words) {
        rules.emplace_back("The digits are those of the number that stands for a key:");
        for (u32 rank = 0; rank < words->size(); ++rank)
            rules.back() += ' ' + (*words)[rank] + labelWith(rank + 1 < words->size() ? " = {}," : " = {}.", {rank});
    }
}

} // namespace sortscope
