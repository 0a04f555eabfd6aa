#pragma once

#include "types.h"

#define cudaStreamLegacy ((cudaStream_t)__sortscope::legacyStream)
#define cudaStreamPerThread ((cudaStream_t)__sortscope::perThreadStream)
#define cudaStreamTailLaunch ((cudaStream_t)__sortscope::tailLaunch)
#define cudaStreamFireAndForget ((cudaStream_t)__sortscope::fireAndForget)

enum : int {
    cudaStreamDefault = 0,
    cudaStreamNonBlocking = 1,
    cudaEventDefault = 0,
    cudaEventBlockingSync = 1,
    cudaEventDisableTiming = 2,
};

__SORTSCOPE_INLINE cudaError_t cudaDeviceSynchronize() {
    __sortscope::__sortscope_awaitDevice();
    return cudaSuccess;
}

__SORTSCOPE_INLINE cudaError_t cudaThreadSynchronize() {
    return cudaDeviceSynchronize();
}

__SORTSCOPE_INLINE cudaError_t cudaDeviceReset() {
    return cudaDeviceSynchronize();
}

__SORTSCOPE_INLINE cudaError_t cudaThreadExit() {
    return cudaDeviceSynchronize();
}

__SORTSCOPE_INLINE cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    *stream = cudaStream_t(__sortscope::__sortscope_newStream(flags != cudaStreamNonBlocking));
    return cudaSuccess;
}

__SORTSCOPE_INLINE cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

__SORTSCOPE_INLINE cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) {
    return cudaStreamCreateWithFlags(stream, flags);
}

__SORTSCOPE_INLINE cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    __sortscope::__sortscope_awaitStream(__sortscope::Size(stream));
    return cudaSuccess;
}

__SORTSCOPE_INLINE cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return cudaStreamSynchronize(stream);
}

__SORTSCOPE_INLINE cudaError_t cudaLaunchHostFunc(cudaStream_t stream, void (*function)(void*), void* data) {
    cudaStreamSynchronize(stream);
    function(data);
    return cudaSuccess;
}

__SORTSCOPE_INLINE cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned = 0) {
    *event = cudaEvent_t(__sortscope::__sortscope_newStream(false));
    return cudaSuccess;
}

__SORTSCOPE_INLINE cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
    return cudaEventCreate(event);
}

__SORTSCOPE_INLINE cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr) {
    __sortscope::__sortscope_order(__sortscope::Size(stream), __sortscope::Size(event));
    return cudaSuccess;
}

__SORTSCOPE_INLINE cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned = 0) {
    __sortscope::__sortscope_order(__sortscope::Size(event), __sortscope::Size(stream));
    return cudaSuccess;
}

__SORTSCOPE_INLINE cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return cudaStreamSynchronize(cudaStream_t(event));
}

__SORTSCOPE_INLINE cudaError_t cudaEventQuery(cudaEvent_t event) {
    return cudaEventSynchronize(event);
}

/// No GPU ran, and the emulator's time would pass for one.
inline cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t, cudaEvent_t) {
    __sortscope::__sortscope_noteTimer();
    *milliseconds = 0;
    return cudaSuccess;
}

template <class Kernel>
__SORTSCOPE_INLINE cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                                size_t sharedBytes = 0, cudaStream_t stream = nullptr,
                                                bool isCooperative = false) {
    return __sortscope::answer(__sortscope::__sortscope_launchKernel((const void*)kernel, {grid.x, grid.y, grid.z},
                                                                     {block.x, block.y, block.z}, arguments,
                                                                     sharedBytes, size_t(stream), isCooperative));
}

template <class Kernel>
__SORTSCOPE_INLINE cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                                           size_t sharedBytes = 0, cudaStream_t stream = nullptr) {
    return cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream, true);
}

__SORTSCOPE_IGNORED(cudaStreamDestroy)
__SORTSCOPE_IGNORED(cudaEventDestroy)
