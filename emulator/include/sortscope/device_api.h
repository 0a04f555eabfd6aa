#pragma once

#include "types.h"

enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited };

struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
    int major, minor, warpSize, multiProcessorCount, maxThreadsPerBlock, maxThreadsPerMultiProcessor;
    int maxBlocksPerMultiProcessor, maxThreadsDim[3], maxGridSize[3], regsPerBlock, regsPerMultiprocessor;
    int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize, asyncEngineCount, deviceOverlap, concurrentKernels;
    int canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess, cooperativeLaunch;
    int computeMode, integrated, kernelExecTimeoutEnabled, ECCEnabled, pciBusID, pciDeviceID, pciDomainID;
};

namespace __sortscope {

constexpr cudaDeviceProp card() {
    cudaDeviceProp card{"sortscope's emulator on the CPU"};
    card.totalGlobalMem = card.memPitch = memoryBytes;
    card.totalConstMem = card.regsPerBlock = card.regsPerMultiprocessor = 65536;
    card.textureAlignment = 512;
    card.sharedMemPerBlock = sharedBytesPerBlock;
    card.sharedMemPerBlockOptin = card.sharedMemPerMultiprocessor = sharedBytesOnRequest;
    card.major = 9;
    card.warpSize = card.maxBlocksPerMultiProcessor = card.memoryBusWidth = 32;
    card.multiProcessorCount = multiprocessors;
    card.maxThreadsPerBlock = card.maxThreadsDim[0] = card.maxThreadsDim[1] = threadsPerBlock;
    card.maxThreadsDim[2] = 64;
    card.maxThreadsPerMultiProcessor = threadsPerMultiprocessor;
    card.maxGridSize[0] = INT_MAX;
    card.maxGridSize[1] = card.maxGridSize[2] = 65535;
    // Programs divide by these.
    card.clockRate = card.memoryClockRate = card.l2CacheSize = 1000;
    card.asyncEngineCount = card.deviceOverlap = card.concurrentKernels = card.canMapHostMemory = 1;
    card.unifiedAddressing = card.managedMemory = card.concurrentManagedAccess = card.cooperativeLaunch = 1;
    return card;
}

} // namespace __sortscope

/// Each is the place of its property.
enum cudaDeviceAttr {
#define __SORTSCOPE_ATTRIBUTE(name, member) cudaDevAttr##name = offsetof(cudaDeviceProp, member)
    __SORTSCOPE_ATTRIBUTE(ComputeCapabilityMajor, major),
    __SORTSCOPE_ATTRIBUTE(ComputeCapabilityMinor, minor),
    __SORTSCOPE_ATTRIBUTE(ComputeMode, computeMode),
    __SORTSCOPE_ATTRIBUTE(Integrated, integrated),
    __SORTSCOPE_ATTRIBUTE(WarpSize, warpSize),
    __SORTSCOPE_ATTRIBUTE(MultiProcessorCount, multiProcessorCount),
    __SORTSCOPE_ATTRIBUTE(MaxThreadsPerBlock, maxThreadsPerBlock),
    __SORTSCOPE_ATTRIBUTE(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor),
    __SORTSCOPE_ATTRIBUTE(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor),
    __SORTSCOPE_ATTRIBUTE(MaxBlockDimX, maxThreadsDim[0]),
    __SORTSCOPE_ATTRIBUTE(MaxBlockDimY, maxThreadsDim[1]),
    __SORTSCOPE_ATTRIBUTE(MaxBlockDimZ, maxThreadsDim[2]),
    __SORTSCOPE_ATTRIBUTE(MaxGridDimX, maxGridSize[0]),
    __SORTSCOPE_ATTRIBUTE(MaxGridDimY, maxGridSize[1]),
    __SORTSCOPE_ATTRIBUTE(MaxGridDimZ, maxGridSize[2]),
    __SORTSCOPE_ATTRIBUTE(MaxSharedMemoryPerBlock, sharedMemPerBlock),
    __SORTSCOPE_ATTRIBUTE(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin),
    __SORTSCOPE_ATTRIBUTE(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor),
    __SORTSCOPE_ATTRIBUTE(MaxRegistersPerBlock, regsPerBlock),
    __SORTSCOPE_ATTRIBUTE(TotalConstantMemory, totalConstMem),
    __SORTSCOPE_ATTRIBUTE(ClockRate, clockRate),
    __SORTSCOPE_ATTRIBUTE(MemoryClockRate, memoryClockRate),
    __SORTSCOPE_ATTRIBUTE(GlobalMemoryBusWidth, memoryBusWidth),
    __SORTSCOPE_ATTRIBUTE(L2CacheSize, l2CacheSize),
    __SORTSCOPE_ATTRIBUTE(ManagedMemory, managedMemory),
    __SORTSCOPE_ATTRIBUTE(ConcurrentManagedAccess, concurrentManagedAccess),
    __SORTSCOPE_ATTRIBUTE(CooperativeLaunch, cooperativeLaunch),
};

enum cudaLimit {
    cudaLimitStackSize,
    cudaLimitPrintfFifoSize,
    cudaLimitMallocHeapSize,
    cudaLimitDevRuntimeSyncDepth,
    cudaLimitDevRuntimePendingLaunchCount,
};
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize, cudaFuncAttributePreferredSharedMemoryCarveout };
enum cudaFuncCache {
    cudaFuncCachePreferNone,
    cudaFuncCachePreferShared,
    cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual
};
enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault,
    cudaSharedMemBankSizeFourByte,
    cudaSharedMemBankSizeEightByte
};
enum : int {
    cudaDeviceScheduleAuto,
    cudaDeviceScheduleSpin,
    cudaDeviceScheduleBlockingSync = 4,
    cudaDeviceMapHost = 8
};

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
    *properties = __sortscope::card();
    return cudaSuccess;
}

inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
    const cudaDeviceProp properties = __sortscope::card();
    memcpy(value, (const char*)&properties + attribute, sizeof *value);
    return cudaSuccess;
}

#define __SORTSCOPE_QUERY(name, T, answer)                                                                             \
    inline cudaError_t name(T* value, int = 0) {                                                                       \
        *value = answer;                                                                                               \
        return cudaSuccess;                                                                                            \
    }
__SORTSCOPE_QUERY(cudaGetDevice, int, 0)
__SORTSCOPE_QUERY(cudaGetDeviceCount, int, 1)
__SORTSCOPE_QUERY(cudaDriverGetVersion, int, CUDART_VERSION)
__SORTSCOPE_QUERY(cudaRuntimeGetVersion, int, CUDART_VERSION)
__SORTSCOPE_QUERY(cudaDeviceGetLimit, size_t, 1 << 19)

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return cudaSuccess;
    if (value > __sortscope::sharedBytesOnRequest)
        return __sortscope::answer(cudaErrorInvalidValue);
    __sortscope::__sortscope_allowShared((const void*)kernel, value);
    return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int threads, size_t) {
    *blocks = __sortscope::threadsPerMultiprocessor / (threads < 64 ? 64 : threads);
    return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Kernel, size_t = 0, int mostThreads = 0) {
    *threads = mostThreads > 0 && mostThreads < 1024 ? mostThreads : 1024;
    *blocks = __sortscope::multiprocessors * (__sortscope::threadsPerMultiprocessor / *threads);
    return cudaSuccess;
}

__SORTSCOPE_INLINE cudaError_t cudaGetLastError() {
    return cudaError_t(__sortscope::__sortscope_error(cudaSuccess, true));
}

__SORTSCOPE_INLINE cudaError_t cudaPeekAtLastError() {
    return cudaError_t(__sortscope::__sortscope_error(cudaSuccess, false));
}

inline const char* cudaGetErrorString(cudaError_t error) {
    return error == cudaSuccess                          ? "no error"
           : error == cudaErrorMemoryAllocation          ? "out of memory"
           : error == cudaErrorInvalidConfiguration      ? "invalid configuration argument"
           : error == cudaErrorCooperativeLaunchTooLarge ? "too many blocks in cooperative launch"
                                                         : "invalid argument";
}

inline const char* cudaGetErrorName(cudaError_t error) {
    return error == cudaSuccess                          ? "cudaSuccess"
           : error == cudaErrorMemoryAllocation          ? "cudaErrorMemoryAllocation"
           : error == cudaErrorInvalidConfiguration      ? "cudaErrorInvalidConfiguration"
           : error == cudaErrorCooperativeLaunchTooLarge ? "cudaErrorCooperativeLaunchTooLarge"
                                                         : "cudaErrorInvalidValue";
}

__SORTSCOPE_IGNORED(cudaSetDevice)
__SORTSCOPE_IGNORED(cudaSetDeviceFlags)
__SORTSCOPE_IGNORED(cudaDeviceSetLimit)
__SORTSCOPE_IGNORED(cudaDeviceSetCacheConfig)
__SORTSCOPE_IGNORED(cudaDeviceSetSharedMemConfig)
__SORTSCOPE_IGNORED(cudaFuncSetCacheConfig)
__SORTSCOPE_IGNORED(cudaProfilerStart)
__SORTSCOPE_IGNORED(cudaProfilerStop)
__SORTSCOPE_IGNORED(nvtxRangePush)
__SORTSCOPE_IGNORED(nvtxRangePushA)
__SORTSCOPE_IGNORED(nvtxRangePop)
