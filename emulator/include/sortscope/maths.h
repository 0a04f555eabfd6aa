#pragma once

#include "warp.h"

// Templates, so that a program's own function of the same name wins. They still win over std::min and std::max.
#define __SORTSCOPE_MIN_MAX(minName, maxName, A, B)                                                                    \
    template <class = void>                                                                                            \
    __SORTSCOPE_INLINE constexpr std::common_type_t<A, B> minName(A a, B b) {                                          \
        return b < a || a != a ? b : a;                                                                                \
    }                                                                                                                  \
    template <class = void>                                                                                            \
    __SORTSCOPE_INLINE constexpr std::common_type_t<A, B> maxName(A a, B b) {                                          \
        return a < b || a != a ? b : a;                                                                                \
    }
#define __SORTSCOPE_MIN_MAX_OF(A, B)                                                                                   \
    __SORTSCOPE_MIN_MAX(min, max, A, A)                                                                                \
    __SORTSCOPE_MIN_MAX(min, max, A, B)                                                                                \
    __SORTSCOPE_MIN_MAX(min, max, B, A)                                                                                \
    __SORTSCOPE_MIN_MAX(min, max, B, B)
__SORTSCOPE_MIN_MAX_OF(int, unsigned)
__SORTSCOPE_MIN_MAX_OF(long, unsigned long)
__SORTSCOPE_MIN_MAX_OF(long long, unsigned long long)
__SORTSCOPE_MIN_MAX_OF(float, double)
__SORTSCOPE_MIN_MAX(umin, umax, unsigned, unsigned)
__SORTSCOPE_MIN_MAX(llmin, llmax, long long, long long)
__SORTSCOPE_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long)

#define __SORTSCOPE_INTRINSIC(Result, name, parameters, result)                                                        \
    template <class = void>                                                                                            \
    __SORTSCOPE_INLINE Result name parameters {                                                                        \
        return result;                                                                                                 \
    }
__SORTSCOPE_INTRINSIC(int, __popc, (unsigned a), __builtin_popcount(a))
__SORTSCOPE_INTRINSIC(int, __popcll, (unsigned long long a), __builtin_popcountll(a))
__SORTSCOPE_INTRINSIC(int, __clz, (int a), a == 0 ? 32 : __builtin_clz(a))
__SORTSCOPE_INTRINSIC(int, __clzll, (long long a), a == 0 ? 64 : __builtin_clzll(a))
__SORTSCOPE_INTRINSIC(int, __ffs, (int a), __builtin_ffs(a))
__SORTSCOPE_INTRINSIC(int, __ffsll, (long long a), __builtin_ffsll(a))
__SORTSCOPE_INTRINSIC(unsigned, __brev, (unsigned a), __builtin_bitreverse32(a))
__SORTSCOPE_INTRINSIC(unsigned long long, __brevll, (unsigned long long a), __builtin_bitreverse64(a))
__SORTSCOPE_INTRINSIC(int, __mul24, (int a, int b), (a << 8 >> 8) * (b << 8 >> 8))
__SORTSCOPE_INTRINSIC(unsigned, __umul24, (unsigned a, unsigned b), (a & 0xFFFFFF) * (b & 0xFFFFFF))
__SORTSCOPE_INTRINSIC(int, __mulhi, (int a, int b), 1LL * a * b >> 32)
__SORTSCOPE_INTRINSIC(unsigned, __umulhi, (unsigned a, unsigned b), 1ULL * a * b >> 32)
__SORTSCOPE_INTRINSIC(unsigned, __funnelshift_l, (unsigned low, unsigned high, unsigned by),
                      (1ULL * high << 32 | low) << by % 32 >> 32)
__SORTSCOPE_INTRINSIC(unsigned, __funnelshift_r, (unsigned low, unsigned high, unsigned by),
                      (1ULL * high << 32 | low) >> by % 32)

__SORTSCOPE_INTRINSIC(int, __float_as_int, (float a), __sortscope::toBits(a))
__SORTSCOPE_INTRINSIC(unsigned, __float_as_uint, (float a), __sortscope::toBits(a))
__SORTSCOPE_INTRINSIC(long long, __double_as_longlong, (double a), __sortscope::toBits(a))
__SORTSCOPE_INTRINSIC(float, __int_as_float, (int a), __sortscope::fromBits<float>(a))
__SORTSCOPE_INTRINSIC(float, __uint_as_float, (unsigned a), __sortscope::fromBits<float>(a))
__SORTSCOPE_INTRINSIC(double, __longlong_as_double, (long long a), __sortscope::fromBits<double>(a))

#define __SORTSCOPE_ROUNDINGS(Result, name, T)                                                                         \
    __SORTSCOPE_INTRINSIC(Result, name##_rn, (T a), rint(a))                                                           \
    __SORTSCOPE_INTRINSIC(Result, name##_rz, (T a), trunc(a))                                                          \
    __SORTSCOPE_INTRINSIC(Result, name##_rd, (T a), floor(a))                                                          \
    __SORTSCOPE_INTRINSIC(Result, name##_ru, (T a), ceil(a))
__SORTSCOPE_ROUNDINGS(int, __float2int, float)
__SORTSCOPE_ROUNDINGS(unsigned, __float2uint, float)
__SORTSCOPE_ROUNDINGS(int, __double2int, double)
__SORTSCOPE_ROUNDINGS(unsigned, __double2uint, double)
__SORTSCOPE_INTRINSIC(float, __int2float_rn, (int a), a)
__SORTSCOPE_INTRINSIC(float, __uint2float_rn, (unsigned a), a)
__SORTSCOPE_INTRINSIC(float, __fdividef, (float a, float b), a / b)
__SORTSCOPE_INTRINSIC(float, __saturatef, (float a), fminf(fmaxf(a, 0), 1))
__SORTSCOPE_INTRINSIC(float, rsqrtf, (float a), 1 / sqrtf(a))
__SORTSCOPE_INTRINSIC(double, rsqrt, (double a), 1 / sqrt(a))

// The C library declares these names, and keeps their code to itself.
#define __powf powf
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __sinf sinf
#define __cosf cosf

#define CUDART_INF_F __builtin_inff()
#define CUDART_INF __builtin_inf()
#define CUDART_NAN_F __builtin_nanf("")
#define CUDART_MAX_NORMAL_F FLT_MAX
