#include "core/keys/key_scale.h"

#include <algorithm>
#include <cmath>

namespace sortscope {

double normalisingFactor(double least, double greatest) {
    int exponent = 0;
    std::frexp(std::max(std::abs(least), std::abs(greatest)), &exponent);
    return std::ldexp(1.0, std::clamp(-exponent, -1000, 1000));
}

float KeyScale::level(const Dataset& data, u32 origin) const {
    const auto levelIn = [&]<class Key>(const std::vector<Key>& keys) -> double {
        const Key key = keys[origin];
        if constexpr (std::is_floating_point_v<Key>) {
            if (!std::isfinite(key))
                return std::isnan(key) ? key : key > 0;
            const double factor = normalisingFactor(least, greatest);
            return least == greatest ? 1 : (key * factor - least * factor) / (greatest * factor - least * factor);
        } else {
            // Differences wrap round to the right value, for signed keys too.
            const auto above = [bottom = keys[leastOrigin]](Key each) {
                return u64{static_cast<std::make_unsigned_t<Key>>(static_cast<u64>(+each) - static_cast<u64>(+bottom))};
            };
            const u64 span = above(keys[greatestOrigin]);
            return span == 0 ? 1 : static_cast<double>(above(key)) / static_cast<double>(span);
        }
    };
    return static_cast<float>(std::visit(levelIn, data.keys));
}

} // namespace sortscope
