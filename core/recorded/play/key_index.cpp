#include "core/recorded/play/key_index.h"

#include "core/keys/dice.h"

#include <algorithm>
#include <numeric>

namespace sortscope {

KeyIndex::KeyIndex(const KeyBits& keys)
    : origins_(keys.size()), bucketShift_(64 - greater(ceilLog2(static_cast<u32>(keys.size())), 1)) {
    bucketStarts_.resize((u64{1} << (64 - bucketShift_)) + 2);
    for (const u64 key : keys)
        ++bucketStarts_[(scramble(key) >> bucketShift_) + 2];
    std::partial_sum(bucketStarts_.begin(), bucketStarts_.end(), bucketStarts_.begin());
    for (u32 origin = 0; origin < keys.size(); ++origin)
        origins_[bucketStarts_[(scramble(keys[origin]) >> bucketShift_) + 1]++] = origin;
    for (std::size_t bucket = 0; bucket + 2 < bucketStarts_.size(); ++bucket)
        std::sort(origins_.data() + bucketStarts_[bucket], origins_.data() + bucketStarts_[bucket + 1],
                  [&](u32 a, u32 b) { return std::pair(keys[a], a) < std::pair(keys[b], b); });
    bits_.reserve(keys.size());
    for (const u32 origin : origins_)
        bits_.push_back(keys[origin]);
}

Range KeyIndex::placesOf(u64 bits) const {
    const u64 bucket = scramble(bits) >> bucketShift_;
    const auto [first, last] =
        std::equal_range(bits_.begin() + bucketStarts_[bucket], bits_.begin() + bucketStarts_[bucket + 1], bits);
    return {static_cast<u32>(first - bits_.begin()), static_cast<u32>(last - bits_.begin())};
}

} // namespace sortscope
