#pragma once

#include "types.h"

enum cudaMemcpyKind {
    cudaMemcpyHostToHost = __sortscope::HostToHost,
    cudaMemcpyHostToDevice = __sortscope::HostToDevice,
    cudaMemcpyDeviceToHost = __sortscope::DeviceToHost,
    cudaMemcpyDeviceToDevice = __sortscope::DeviceToDevice,
    cudaMemcpyDefault = __sortscope::AnyDirection,
};

enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1,
    cudaMemAdviseUnsetReadMostly,
    cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation,
    cudaMemAdviseSetAccessedBy,
    cudaMemAdviseUnsetAccessedBy,
};

enum : int {
    cudaHostAllocDefault = 0,
    cudaHostAllocPortable = 1,
    cudaHostAllocMapped = 2,
    cudaHostAllocWriteCombined = 4,
    cudaHostRegisterDefault = 0,
    cudaHostRegisterPortable = 1,
    cudaHostRegisterMapped = 2,
    cudaMemAttachGlobal = 1,
    cudaMemAttachHost = 2,
    cudaMemAttachSingle = 4,
    cudaCpuDeviceId = -1,
};

namespace __sortscope {

/// A pointer that tells the emulator of its type as it is passed.
struct Typed {
    void* pointer = nullptr;

    Typed(decltype(nullptr)) {}
    template <class T, class = std::enable_if_t<std::is_class_v<std::remove_reference_t<T>> &&
                                                std::is_convertible_v<T, const void*>>>
    Typed(T&& convertible) : pointer(const_cast<void*>(static_cast<const void*>(convertible))) {}
    template <class T>
    __SORTSCOPE_INLINE Typed(T* typed) : pointer((void*)typed) {
        constexpr Cell cell = cellOf<T>();
        __sortscope_describe(pointer, cell);
    }
};

template <class T>
__SORTSCOPE_INLINE cudaError_t allocate(Memory memory, const char* call, T* pointer, size_t bytes, int = 0) {
    const int status = __sortscope_allocate((void**)pointer, bytes, memory, call);
    if constexpr (std::is_pointer_v<T>)
        if (status == Success)
            (void)Typed(*pointer);
    return answer(status);
}

template <class T>
__SORTSCOPE_INLINE cudaError_t allocate(Memory memory, const char* call, T* pointer, size_t bytes, cudaStream_t) {
    return allocate(memory, call, pointer, bytes);
}

template <class T>
__SORTSCOPE_INLINE cudaError_t allocateRows(const char* call, T* pointer, size_t* pitch, size_t width, size_t height) {
    *pitch = (width + 511) / 512 * 512;
    return allocate(DeviceMemory, call, pointer, *pitch * height);
}

__SORTSCOPE_INLINE cudaError_t transfer(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                        cudaStream_t stream, bool waits) {
    return answer(__sortscope_transfer(to, from, bytes, Direction(kind), Size(stream), waits));
}

} // namespace __sortscope

template <class T>
__SORTSCOPE_INLINE cudaError_t cudaMalloc(T** pointer, size_t bytes) {
    return __sortscope::allocate(__sortscope::DeviceMemory, "", pointer, bytes);
}

template <class T>
__SORTSCOPE_INLINE cudaError_t cudaMallocManaged(T** pointer, size_t bytes, unsigned = 0) {
    return __sortscope::allocate(__sortscope::ManagedMemory, "", pointer, bytes);
}

// Macros, since only they see what the source calls an array.
#define cudaMalloc(...) __sortscope::allocate(__sortscope::DeviceMemory, #__VA_ARGS__, __VA_ARGS__)
#define cudaMallocAsync(...) __sortscope::allocate(__sortscope::DeviceMemory, #__VA_ARGS__, __VA_ARGS__)
#define cudaMallocManaged(...) __sortscope::allocate(__sortscope::ManagedMemory, #__VA_ARGS__, __VA_ARGS__)
#define cudaMallocHost(...) __sortscope::allocate(__sortscope::PinnedMemory, #__VA_ARGS__, __VA_ARGS__)
#define cudaHostAlloc(...) __sortscope::allocate(__sortscope::PinnedMemory, #__VA_ARGS__, __VA_ARGS__)
#define cudaMallocPitch(...) __sortscope::allocateRows(#__VA_ARGS__, __VA_ARGS__)

__SORTSCOPE_INLINE cudaError_t cudaFree(void* pointer) {
    return __sortscope::answer(__sortscope::__sortscope_release(pointer, false));
}

__SORTSCOPE_INLINE cudaError_t cudaFreeAsync(void* pointer, cudaStream_t) {
    return cudaFree(pointer);
}

__SORTSCOPE_INLINE cudaError_t cudaFreeHost(void* pointer) {
    return __sortscope::answer(__sortscope::__sortscope_release(pointer, true));
}

__SORTSCOPE_INLINE cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
    __sortscope::__sortscope_register(pointer, bytes);
    return cudaSuccess;
}

template <class T>
cudaError_t cudaHostGetDevicePointer(T** device, void* host, unsigned) {
    *device = static_cast<T*>(host);
    return cudaSuccess;
}

__SORTSCOPE_INLINE cudaError_t cudaMemcpy(__sortscope::Typed to, __sortscope::Typed from, size_t bytes,
                                          cudaMemcpyKind kind) {
    return __sortscope::transfer(to.pointer, from.pointer, bytes, kind, nullptr, true);
}

__SORTSCOPE_INLINE cudaError_t cudaMemcpyAsync(__sortscope::Typed to, __sortscope::Typed from, size_t bytes,
                                               cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
    return __sortscope::transfer(to.pointer, from.pointer, bytes, kind, stream, false);
}

__SORTSCOPE_INLINE cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                                            size_t height, cudaMemcpyKind kind) {
    cudaError_t status = cudaSuccess;
    for (size_t row = 0; row < height && status == cudaSuccess; ++row)
        status = cudaMemcpy((void*)((char*)to + row * toPitch), (void*)((char*)from + row * fromPitch), width, kind);
    return status;
}

template <class T>
__SORTSCOPE_INLINE cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpy((void*)((char*)__sortscope::Typed(&symbol).pointer + offset), from, bytes, kind);
}

template <class T>
__SORTSCOPE_INLINE cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpy(to, (void*)((char*)__sortscope::Typed(&symbol).pointer + offset), bytes, kind);
}

template <class T>
__SORTSCOPE_INLINE cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes,
                                                       size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                       cudaStream_t = nullptr) {
    return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind);
}

template <class T>
__SORTSCOPE_INLINE cudaError_t cudaGetSymbolAddress(void** pointer, const T& symbol) {
    *pointer = __sortscope::Typed(&symbol).pointer;
    return cudaSuccess;
}

__SORTSCOPE_INLINE cudaError_t cudaMemsetAsync(__sortscope::Typed to, int byte, size_t bytes,
                                               cudaStream_t stream = nullptr) {
    return __sortscope::answer(__sortscope::__sortscope_set(to.pointer, byte, bytes, __sortscope::Size(stream)));
}

__SORTSCOPE_INLINE cudaError_t cudaMemset(__sortscope::Typed to, int byte, size_t bytes) {
    return cudaMemsetAsync(to, byte, bytes);
}

inline cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    *free = *total = __sortscope::memoryBytes;
    return cudaSuccess;
}

__SORTSCOPE_IGNORED(cudaHostUnregister)
__SORTSCOPE_IGNORED(cudaMemPrefetchAsync)
__SORTSCOPE_IGNORED(cudaMemAdvise)
__SORTSCOPE_IGNORED(cudaStreamAttachMemAsync)
