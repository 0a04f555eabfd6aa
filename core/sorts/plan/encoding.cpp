#include "core/sorts/plan/encoding.h"

#include "core/base/parallel.h"
#include "core/sorts/kernels/memory.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <mutex>

namespace sortscope {
namespace {

constexpr u32 keysPerTask = 1 << 15;

template <class Key>
using CodeOf = std::conditional_t<sizeof(Key) == 8, u64, u32>;

template <class Key>
constexpr CodeOf<Key> keyBits = paddingKey<CodeOf<Key>> >> (8 * (sizeof(CodeOf<Key>) - sizeof(Key)));

template <class Key>
constexpr CodeOf<Key> signBit = std::is_signed_v<Key> ? CodeOf<Key>{1} << (8 * sizeof(Key) - 1) : 0;

template <class Key>
CodeOf<Key> codeOf(Key key, u64 reversal) {
    using Code = CodeOf<Key>;
    if constexpr (std::is_floating_point_v<Key>) {
        const auto bits = std::bit_cast<Code>(key == 0 ? Key{0} : key);
        const Code ascending = bits ^ (bits & signBit<Key> ? keyBits<Key> : signBit<Key>);
        return std::isnan(key) ? CodeScale::nanCode<Code> : ascending ^ static_cast<Code>(reversal);
    } else {
        return static_cast<std::make_unsigned_t<Key>>(key) ^ signBit<Key> ^ static_cast<Code>(reversal);
    }
}

/// The greatest code that no key has. It is among the top n + 1.
template <class Key>
u64 greatestUnusedCode(const std::vector<Key>& keys, u64 reversal) {
    std::vector<bool> used(keys.size() + 1);
    for (const Key key : keys)
        if (const u64 fromTop = paddingKey<CodeOf<Key>> - codeOf(key, reversal); fromTop < used.size())
            used[fromTop] = true;
    return paddingKey<CodeOf<Key>> - (std::find(used.begin(), used.end(), false) - used.begin());
}

template <class Key>
struct KeyExtent {
    Key least = std::numeric_limits<Key>::max();
    Key greatest = std::numeric_limits<Key>::lowest();
    CodeOf<Key> differingBits = 0;
};

template <class Key>
KeyExtent<Key> extentOf(const std::vector<Key>& keys, u64 reversal) {
    KeyExtent<Key> whole;
    std::mutex mutex;
    parallelFor(static_cast<u32>(keys.size()), keysPerTask, [&](Range range) {
        KeyExtent<Key> part;
        const auto firstCode = codeOf(keys[0], reversal);
        for (const Key key : std::span(keys).subspan(range.begin, range.size())) {
            part.differingBits |= codeOf(key, reversal) ^ firstCode;
            if constexpr (std::is_floating_point_v<Key>)
                if (!std::isfinite(key))
                    continue;
            part.least = std::min(part.least, key);
            part.greatest = std::max(part.greatest, key);
        }
        const std::scoped_lock lock(mutex);
        whole = {std::min(whole.least, part.least), std::max(whole.greatest, part.greatest),
                 whole.differingBits | part.differingBits};
    });
    return whole;
}

} // namespace

u32 codeBytes(KeyType type) {
    return type == KeyType::Int64 || type == KeyType::UInt64 || type == KeyType::Float64 ? 8 : 4;
}

Encoding::Encoding(std::shared_ptr<const Dataset> data, bool descending, bool padded) : data_(std::move(data)) {
    std::visit([&](const auto& keys) { survey(keys, descending, padded); }, data_->keys);
}

template <class Key>
void Encoding::survey(const std::vector<Key>& keys, bool descending, bool padded) {
    codeScale_.floating = std::is_floating_point_v<Key>;
    codeScale_.reversal = descending ? keyBits<Key> : 0;
    const KeyExtent<Key> extent = extentOf(keys, codeScale_.reversal);
    differingBits_ = extent.differingBits;
    if (extent.least > extent.greatest)
        return;

    const auto originOf = [&](Key key) { return static_cast<u32>(std::ranges::find(keys, key) - keys.begin()); };
    keyScale_ = {static_cast<double>(extent.least), static_cast<double>(extent.greatest), originOf(extent.least),
                 originOf(extent.greatest)};
    double span = 0;
    if constexpr (std::is_floating_point_v<Key>) {
        codeScale_.factor = normalisingFactor(extent.least, extent.greatest);
        codeScale_.least = extent.least * codeScale_.factor;
        span = extent.greatest * codeScale_.factor - codeScale_.least;
    } else {
        valueMask_ = signBit<Key> ^ codeScale_.reversal;
        codeScale_.leastCode = codeOf(extent.least, 0);
        span = static_cast<double>(codeOf(extent.greatest, 0) - codeScale_.leastCode);
        const Key last = descending ? extent.least : extent.greatest;
        codeScale_.hasGap = padded && codeOf(last, codeScale_.reversal) == paddingKey<CodeOf<Key>>;
        if (codeScale_.hasGap)
            codeScale_.gap = greatestUnusedCode(keys, codeScale_.reversal);
    }
    codeScale_.perUnit = span > 0 ? 1 / span : 0;
}

u64 Encoding::code(u32 origin) const {
    return std::visit([&](const auto& keys) -> u64 { return codeOf(keys[origin], codeScale_.reversal); }, data_->keys);
}

void Encoding::encode(Range indices, void* items) const {
    const auto encodeKeys = [&]<class Key>(const std::vector<Key>& keys) {
        using Code = CodeOf<Key>;
        parallelFor(indices.size(), keysPerTask, [&](Range part) {
            auto* out = static_cast<Item<Code>*>(items) + part.begin;
            const u64 reversal = codeScale_.reversal;
            const auto gap = static_cast<Code>(codeScale_.gap);
            const std::size_t end = indices.begin + part.end;
            const std::size_t keysEnd = std::min(end, keys.size());
            std::size_t origin = indices.begin + part.begin;
            for (; origin < keysEnd; ++origin) {
                const Code code = codeOf(keys[origin], reversal);
                *out++ = {code - Code{code > gap}, static_cast<u32>(origin)};
            }
            for (; origin < end; ++origin)
                *out++ = {paddingKey<Code>, static_cast<u32>(origin)};
        });
    };
    std::visit(encodeKeys, data_->keys);
}

} // namespace sortscope
