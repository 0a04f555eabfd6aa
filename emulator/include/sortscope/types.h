#pragma once

#include "calls.h"

// The alignment decides whether a GPU moves a vector in one access.
#define __SORTSCOPE_VECTORS(name, T)                                                                                   \
    struct name##1 {                                                                                                   \
        T x;                                                                                                           \
    };                                                                                                                 \
    struct alignas(2 * sizeof(T)) name##2 {                                                                            \
        T x, y;                                                                                                        \
    };                                                                                                                 \
    struct name##3 {                                                                                                   \
        T x, y, z;                                                                                                     \
    };                                                                                                                 \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                                                       \
        T x, y, z, w;                                                                                                  \
    };                                                                                                                 \
    inline name##1 make_##name##1(T x) {                                                                               \
        return {x};                                                                                                    \
    }                                                                                                                  \
    __SORTSCOPE_INLINE name##2 make_##name##2(T x, T y) {                                                              \
        return {x, y};                                                                                                 \
    }                                                                                                                  \
    __SORTSCOPE_INLINE name##3 make_##name##3(T x, T y, T z) {                                                         \
        return {x, y, z};                                                                                              \
    }                                                                                                                  \
    __SORTSCOPE_INLINE name##4 make_##name##4(T x, T y, T z, T w) {                                                    \
        return {x, y, z, w};                                                                                           \
    }

__SORTSCOPE_VECTORS(char, signed char)
__SORTSCOPE_VECTORS(uchar, unsigned char)
__SORTSCOPE_VECTORS(short, short)
__SORTSCOPE_VECTORS(ushort, unsigned short)
__SORTSCOPE_VECTORS(int, int)
__SORTSCOPE_VECTORS(uint, unsigned)
__SORTSCOPE_VECTORS(long, long)
__SORTSCOPE_VECTORS(ulong, unsigned long)
__SORTSCOPE_VECTORS(longlong, long long)
__SORTSCOPE_VECTORS(ulonglong, unsigned long long)
__SORTSCOPE_VECTORS(float, float)
__SORTSCOPE_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 sides) : x(sides.x), y(sides.y), z(sides.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};

extern "C" const uint3 threadIdx, blockIdx;
extern "C" const dim3 blockDim, gridDim;
constexpr int warpSize = 32;

enum cudaError {
    cudaSuccess = __sortscope::Success,
    cudaErrorInvalidValue = __sortscope::InvalidValue,
    cudaErrorMemoryAllocation = __sortscope::OutOfMemory,
    cudaErrorInitializationError = 3,
    cudaErrorInvalidConfiguration = __sortscope::InvalidConfiguration,
    cudaErrorInvalidDevicePointer = 17,
    cudaErrorInvalidMemcpyDirection = 21,
    cudaErrorInsufficientDriver = 35,
    cudaErrorNoDevice = 100,
    cudaErrorInvalidDevice = 101,
    cudaErrorNotReady = 600,
    cudaErrorIllegalAddress = 700,
    cudaErrorLaunchOutOfResources = 701,
    cudaErrorLaunchTimeout = 702,
    cudaErrorLaunchFailure = 719,
    cudaErrorCooperativeLaunchTooLarge = __sortscope::CooperativeLaunchTooLarge,
    cudaErrorNotSupported = 801,
    cudaErrorUnknown = 999,
};
using cudaError_t = cudaError;
using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;

namespace __sortscope {

template <class T>
constexpr Cell cellOf() {
    if constexpr (std::is_void_v<T>)
        return {0, -1};
    else if constexpr (std::is_array_v<T>)
        return cellOf<std::remove_all_extents_t<T>>();
    else if constexpr (std::is_floating_point_v<T> && sizeof(T) <= 8)
        return {sizeof(T), sizeof(T) == 4 ? 8 : 9};
    else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8)
        return {sizeof(T), 2 * __builtin_ctz(sizeof(T)) + std::is_unsigned_v<T>};
    else
        return {sizeof(T), -1};
}

/// Keeps a failure for cudaGetLastError().
__SORTSCOPE_INLINE cudaError_t answer(int status) {
    return cudaError_t(status == Success ? status : __sortscope_error(status, false));
}

/// `kernel<<<grid, block>>>(arguments)` is compiled as `kernel(arguments), launch(grid, block)`.
__SORTSCOPE_INLINE void launch(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t stream = nullptr) {
    __sortscope_launch({grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, sharedBytes, Size(stream));
}

/// For <<< >>> in a macro that does not see the arguments: `kernel ->* Shape{grid, block}(arguments)`.
struct Shape {
    dim3 grid, block;
    size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;

    template <class Call>
    struct With {
        Call call;

        template <class Kernel>
        friend void operator->*(Kernel* kernel, const With& with) {
            with.call(kernel);
        }
    };

    template <class... Arguments>
    auto operator()(Arguments... arguments) const {
        const auto call = [=, *this](auto kernel) { kernel(arguments...), launch(grid, block, sharedBytes, stream); };
        return With<decltype(call)>{call};
    }
};

/// Takes the place of an asm statement.
void inlinePtx() __attribute__((unavailable("inline PTX")));

} // namespace __sortscope

/// For a call that changes nothing in the emulator.
#define __SORTSCOPE_IGNORED(name)                                                                                      \
    template <class... Arguments>                                                                                      \
    cudaError_t name(Arguments...) {                                                                                   \
        return cudaSuccess;                                                                                            \
    }
