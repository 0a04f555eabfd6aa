#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__ __forceinline__
#elif defined(__GNUC__) && defined(__OPTIMIZE__)
#define HOST_DEVICE inline __attribute__((always_inline))
#else
#define HOST_DEVICE inline
#endif

namespace sortscope {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// Stands for a missing origin, index, block or thread, and for a cell that nothing has written yet.
inline constexpr u32 none = 0xFFFFFFFF;

/// The most elements that any algorithm takes.
inline constexpr u32 maxElements = 1U << 28;

/// The indices from `begin` up to, but not including, `end`.
struct Range {
    u32 begin = 0;
    u32 end = 0;

    HOST_DEVICE constexpr u32 size() const { return end - begin; }
    HOST_DEVICE constexpr bool empty() const { return end <= begin; }
    HOST_DEVICE constexpr bool contains(u32 index) const { return begin <= index && index < end; }
    HOST_DEVICE constexpr bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
    bool operator==(const Range&) const = default;
};

/// Range number `part` of `parts` equal ones.
HOST_DEVICE Range partOf(Range whole, u32 part, u32 parts) {
    return {whole.begin + static_cast<u32>(u64{part} * whole.size() / parts),
            whole.begin + static_cast<u32>(u64{part + 1} * whole.size() / parts)};
}

HOST_DEVICE constexpr u32 lesser(u32 a, u32 b) {
    return a < b ? a : b;
}

HOST_DEVICE constexpr u32 greater(u32 a, u32 b) {
    return a < b ? b : a;
}

HOST_DEVICE constexpr u32 divideUp(u32 value, u32 divisor) {
    return (value + divisor - 1) / divisor;
}

/// The least k with 2^k >= value.
HOST_DEVICE constexpr u32 ceilLog2(u32 value) {
    u32 log = 0;
    while ((u64{1} << log) < value)
        ++log;
    return log;
}

} // namespace sortscope
