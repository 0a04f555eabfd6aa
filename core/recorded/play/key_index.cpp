#include "core/recorded/play/key_index.h"

#include "core/keys/dice.h"

#include <algorithm>
#include <numeric>

namespace sortscope {

KeyIndex::KeyIndex(const KeyBits& keys)
    : keys_(keys), origins_(keys.size()), bucketShift_(64 - greater(ceilLog2(static_cast<u32>(keys.size())), 1)) {
    bucketStarts_.resize((u64{1} << (64 - bucketShift_)) + 2);
    for (const u64 key : keys)
        ++bucketStarts_[(scramble(key) >> bucketShift_) + 2];
    std::partial_sum(bucketStarts_.begin(), bucketStarts_.end(), bucketStarts_.begin());
    for (u32 origin = 0; origin < keys.size(); ++origin)
        origins_[bucketStarts_[(scramble(keys[origin]) >> bucketShift_) + 1]++] = origin;
    for (std::size_t bucket = 0; bucket + 2 < bucketStarts_.size(); ++bucket)
        std::sort(origins_.data() + bucketStarts_[bucket], origins_.data() + bucketStarts_[bucket + 1],
                  [&](u32 a, u32 b) { return std::pair(keys[a], a) < std::pair(keys[b], b); });
}

Range KeyIndex::placesOf(u64 bits) const {
    const u64 bucket = scramble(bits) >> bucketShift_;
    const std::span origins(origins_.data() + bucketStarts_[bucket], origins_.data() + bucketStarts_[bucket + 1]);
    const auto bitsOf = [&](u32 origin) { return keys_[origin]; };
    const auto placeOf = [&](auto found) { return bucketStarts_[bucket] + static_cast<u32>(found - origins.begin()); };
    return {placeOf(std::ranges::lower_bound(origins, bits, {}, bitsOf)),
            placeOf(std::ranges::upper_bound(origins, bits, {}, bitsOf))};
}

} // namespace sortscope
