#pragma once

#include "types.h"

// Barriers, votes and shuffles.

namespace __sortscope {

/// What a shuffle carries: a narrow integer travels as an int.
template <class T>
using Carried = decltype(+T());

template <class T>
__SORTSCOPE_INLINE Bits toBits(T value) {
    if constexpr (std::is_integral_v<T>) {
        return std::make_unsigned_t<T>(value);
    } else {
        std::conditional_t<sizeof(T) == 4, unsigned, Bits> bits;
        __builtin_memcpy(&bits, &value, sizeof bits);
        return bits;
    }
}

template <class T>
__SORTSCOPE_INLINE T fromBits(Bits bits) {
    if constexpr (std::is_integral_v<T>) {
        return T(bits);
    } else {
        T value;
        __builtin_memcpy(&value, &bits, sizeof value);
        return value;
    }
}

template <class T>
__SORTSCOPE_INLINE T shuffle(unsigned mask, T value, unsigned fromLane) {
    return fromBits<T>(__sortscope_shuffle(toBits(value), sizeof value, mask, fromLane));
}

template <class T, class Combine>
__SORTSCOPE_INLINE T reduce(unsigned mask, T value, Combine combine) {
    Bits offered[32];
    unsigned lanes = __sortscope_gather(mask, toBits(value), offered);
    T result = fromBits<T>(offered[__builtin_ctz(lanes)]);
    while (lanes &= lanes - 1)
        result = combine(result, fromBits<T>(offered[__builtin_ctz(lanes)]));
    return result;
}

} // namespace __sortscope

__SORTSCOPE_INLINE void __syncthreads() {
    __sortscope::__sortscope_syncBlock(false);
}

__SORTSCOPE_INLINE int __syncthreads_count(int vote) {
    return __sortscope::__sortscope_syncBlock(vote);
}

__SORTSCOPE_INLINE int __syncthreads_or(int vote) {
    return __syncthreads_count(vote) > 0;
}

__SORTSCOPE_INLINE int __syncthreads_and(int vote) {
    return __syncthreads_count(!vote) == 0;
}

__SORTSCOPE_INLINE void __syncwarp(unsigned mask = ~0U) {
    __sortscope::__sortscope_syncWarp(mask);
}

__SORTSCOPE_INLINE unsigned __activemask() {
    return __sortscope::__sortscope_activeLanes();
}

__SORTSCOPE_INLINE unsigned __ballot_sync(unsigned mask, int vote) {
    return __sortscope::__sortscope_ballot(mask, vote);
}

__SORTSCOPE_INLINE int __any_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, vote) != 0;
}

__SORTSCOPE_INLINE int __all_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, !vote) == 0;
}

template <class T>
__SORTSCOPE_INLINE unsigned __match_any_sync(unsigned mask, T value) {
    __sortscope::Bits offered[32];
    const __sortscope::Bits own = __sortscope::toBits(+value);
    unsigned same = 0;
    for (unsigned lanes = __sortscope::__sortscope_gather(mask, own, offered); lanes != 0; lanes &= lanes - 1)
        if (offered[__builtin_ctz(lanes)] == own)
            same |= lanes & -lanes;
    return same;
}

template <class T>
__SORTSCOPE_INLINE unsigned __match_all_sync(unsigned mask, T value, int* allMatch) {
    *allMatch = __match_any_sync(mask, value) == mask;
    return *allMatch ? mask : 0;
}

// The forms without a mask are those of CUDA 8 and before.
#define __SORTSCOPE_SHUFFLE(name, fromLane)                                                                            \
    template <class T>                                                                                                 \
    __SORTSCOPE_INLINE __sortscope::Carried<T> name##_sync(unsigned mask, T value, unsigned by, int lanes = 32) {      \
        const unsigned lane = __sortscope::__sortscope_lane(), width = lanes, first = lane & -width;                   \
        by %= 32;                                                                                                      \
        return __sortscope::shuffle(mask, +value, fromLane);                                                           \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    __SORTSCOPE_INLINE __sortscope::Carried<T> name(T value, unsigned by, int lanes = 32) {                            \
        return name##_sync(__activemask(), value, by, lanes);                                                          \
    }
__SORTSCOPE_SHUFFLE(__shfl, first + by % width)
__SORTSCOPE_SHUFFLE(__shfl_xor, (lane ^ by) < first + width ? lane ^ by : lane)
__SORTSCOPE_SHUFFLE(__shfl_up, lane >= first + by ? lane - by : lane)
__SORTSCOPE_SHUFFLE(__shfl_down, lane + by < first + width ? lane + by : lane)

#define __ballot(vote) __ballot_sync(__activemask(), vote)

__SORTSCOPE_INLINE int __any(int vote) {
    return __any_sync(__activemask(), vote);
}

__SORTSCOPE_INLINE int __all(int vote) {
    return __all_sync(__activemask(), vote);
}

#define __SORTSCOPE_REDUCE(name, combined)                                                                             \
    template <class T>                                                                                                 \
    __SORTSCOPE_INLINE __sortscope::Carried<T> name(unsigned mask, T value) {                                          \
        return __sortscope::reduce(mask, +value, [](auto a, auto b) { return combined; });                             \
    }
__SORTSCOPE_REDUCE(__reduce_add_sync, a + b)
__SORTSCOPE_REDUCE(__reduce_min_sync, b < a ? b : a)
__SORTSCOPE_REDUCE(__reduce_max_sync, a < b ? b : a)
__SORTSCOPE_REDUCE(__reduce_and_sync, a& b)
__SORTSCOPE_REDUCE(__reduce_or_sync, a | b)
__SORTSCOPE_REDUCE(__reduce_xor_sync, a ^ b)
