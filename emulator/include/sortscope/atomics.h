#pragma once

#include "types.h"

// Atomics, fences, and loads and stores with a hint for the cache.

namespace __sortscope {

/// Keeps an argument out of the deduction of T.
template <class T>
using Operand = std::common_type_t<T>;

} // namespace __sortscope

#define __SORTSCOPE_ATOMIC_IN_SCOPE(name, store)                                                                       \
    template <class T>                                                                                                 \
    __SORTSCOPE_INLINE T name(T* cell, __sortscope::Operand<T> value, __sortscope::Operand<T> second = 0) {            \
        __sortscope::__sortscope_beginAtomic();                                                                        \
        const T old = *cell;                                                                                           \
        store;                                                                                                         \
        __sortscope::__sortscope_endAtomic();                                                                          \
        return old;                                                                                                    \
    }
#define __SORTSCOPE_ATOMIC(name, store)                                                                                \
    __SORTSCOPE_ATOMIC_IN_SCOPE(name, store)                                                                           \
    __SORTSCOPE_ATOMIC_IN_SCOPE(name##_block, store)                                                                   \
    __SORTSCOPE_ATOMIC_IN_SCOPE(name##_system, store)

__SORTSCOPE_ATOMIC(atomicAdd, *cell = old + value)
__SORTSCOPE_ATOMIC(atomicSub, *cell = old - value)
__SORTSCOPE_ATOMIC(atomicExch, *cell = value)
__SORTSCOPE_ATOMIC(atomicCAS, if (old == value) * cell = second)
__SORTSCOPE_ATOMIC(atomicMin, *cell = value < old ? value : old)
__SORTSCOPE_ATOMIC(atomicMax, *cell = old < value ? value : old)
__SORTSCOPE_ATOMIC(atomicAnd, *cell = old & value)
__SORTSCOPE_ATOMIC(atomicOr, *cell = old | value)
__SORTSCOPE_ATOMIC(atomicXor, *cell = old ^ value)
__SORTSCOPE_ATOMIC(atomicInc, *cell = old >= value ? 0 : old + 1)
__SORTSCOPE_ATOMIC(atomicDec, *cell = old == 0 || old > value ? value : old - 1)

#define __SORTSCOPE_FENCE(name)                                                                                        \
    __SORTSCOPE_INLINE void name() {                                                                                   \
        __sortscope::__sortscope_fence();                                                                              \
    }
__SORTSCOPE_FENCE(__threadfence)
__SORTSCOPE_FENCE(__threadfence_block)
__SORTSCOPE_FENCE(__threadfence_system)

#define __SORTSCOPE_HINTED(load, store)                                                                                \
    template <class T>                                                                                                 \
    __SORTSCOPE_INLINE T load(const T* cell) {                                                                         \
        return *cell;                                                                                                  \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    __SORTSCOPE_INLINE void store(T* cell, __sortscope::Operand<T> value) {                                            \
        *cell = value;                                                                                                 \
    }
__SORTSCOPE_HINTED(__ldg, __stwt)
__SORTSCOPE_HINTED(__ldca, __stwb)
__SORTSCOPE_HINTED(__ldcg, __stcg)
__SORTSCOPE_HINTED(__ldcs, __stcs)

__SORTSCOPE_INLINE void __nanosleep(unsigned) {}

[[noreturn]] __SORTSCOPE_INLINE void __trap() {
    abort();
}

inline long long clock64() {
    return clock();
}
