#include "core/files/lesson/checksum.h"

#include "core/base/parallel.h"
#include "core/keys/dice.h"

#include <atomic>
#include <bit>

namespace sortscope {
namespace {

template <class Value>
u64 unsignedBits(Value value) {
    if constexpr (std::is_floating_point_v<Value>)
        return std::bit_cast<std::conditional_t<sizeof(Value) == 4, u32, u64>>(value);
    else
        return static_cast<std::make_unsigned_t<Value>>(value);
}

/// A sum, so that the cores can share it in any order.
template <class Value>
u64 checksumOf(std::span<const Value> values) {
    std::atomic<u64> total = 0;
    parallelFor(static_cast<u32>(values.size()), 1U << 16, [&](Range range) {
        u64 sum = 0;
        for (u32 index = range.begin; index < range.end; ++index)
            sum += scramble(scramble(index + u64{1}) + unsignedBits(values[index]));
        total += sum;
    });
    return total;
}

} // namespace

u64 checksumOfOrigins(std::span<const u32> origins) {
    return checksumOf(origins);
}

u64 checksumOfKeys(const KeyVector& keys) {
    return std::visit([](const auto& values) { return checksumOf(std::span(values)); }, keys);
}

} // namespace sortscope
