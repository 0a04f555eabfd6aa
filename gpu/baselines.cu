// What `bench` measures the product's kernels against: CUB's device-wide sorts, and the plain kernels that a first
// CUDA course writes. Keys and origins lie in separate arrays, as both expect.

#include "gpu/baselines.h"
#include "gpu/cuda_kernels.h"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

#include <bit>
#include <numeric>

namespace sortscope {
namespace {

constexpr u32 plainTile = 1024;

template <class Code>
__device__ void plainComparator(Code* keys, u32* origins, u32 t, u32 stride, u32 offset, u32 size) {
    const u32 p = 2 * t - (t & (stride - 1));
    const Code a = keys[p];
    const Code b = keys[p + stride];
    const u32 originA = origins[p];
    const u32 originB = origins[p + stride];
    if ((a > b) == (((offset + p) & size) == 0)) {
        keys[p] = b;
        keys[p + stride] = a;
        origins[p] = originB;
        origins[p + stride] = originA;
    }
}

template <class Code>
__global__ void plainBitonicLayer(Code* keys, u32* origins, u32 size, u32 stride) {
    plainComparator(keys, origins, blockIdx.x * blockDim.x + threadIdx.x, stride, 0, size);
}

template <class Code>
__global__ void plainBitonicTile(Code* keys, u32* origins, u32 firstSize, u32 lastSize) {
    __shared__ Code tileKeys[plainTile];
    __shared__ u32 tileOrigins[plainTile];
    const u32 offset = blockIdx.x * plainTile;
    for (u32 i = threadIdx.x; i < plainTile; i += plainTile / 2) {
        tileKeys[i] = keys[offset + i];
        tileOrigins[i] = origins[offset + i];
    }
    for (u32 size = firstSize; size <= lastSize; size *= 2) {
        for (u32 stride = lesser(size, plainTile) / 2; stride > 0; stride /= 2) {
            __syncthreads();
            plainComparator(tileKeys, tileOrigins, threadIdx.x, stride, offset, size);
        }
    }
    __syncthreads();
    for (u32 i = threadIdx.x; i < plainTile; i += plainTile / 2) {
        keys[offset + i] = tileKeys[i];
        origins[offset + i] = tileOrigins[i];
    }
}

/// Keys only, one block of one thread for each chunk.
template <class Code>
__global__ void plainMerge(const Code* from, Code* to, u32 n, u32 chunk) {
    const u32 begin = blockIdx.x * chunk;
    const u32 middle = lesser(begin + chunk / 2, n);
    const u32 end = lesser(begin + chunk, n);
    for (u32 out = begin, i = begin, j = middle; out < end; ++out)
        to[out] = j >= end || (i < middle && from[i] <= from[j]) ? from[i++] : from[j++];
}

struct Less {
    template <class Code>
    __device__ bool operator()(Code a, Code b) const {
        return a < b;
    }
};

struct FreeOnDevice {
    void operator()(void* memory) const { static_cast<void>(cudaFree(memory)); }
};

template <class T>
using DeviceArray = std::unique_ptr<T, FreeOnDevice>;

template <class T>
DeviceArray<T> deviceArray(std::size_t count, const T* content = nullptr) {
    T* memory = nullptr;
    checkCuda(cudaMalloc(&memory, count * sizeof(T)), "allocating memory");
    DeviceArray<T> array(memory);
    if (content)
        checkCuda(cudaMemcpy(memory, content, count * sizeof(T), cudaMemcpyHostToDevice), "receiving data");
    return array;
}

template <class Code>
class CudaBaseline final : public BaselineSort {
public:
    CudaBaseline(Baseline baseline, std::span<const u64> codes)
        : baseline_(baseline), n_(static_cast<u32>(codes.size())) {
        const bool isBitonic = baseline == Baseline::PlainBitonic || baseline == Baseline::PlainTiledBitonic;
        length_ = isBitonic ? greater(std::bit_ceil(n_), baseline == Baseline::PlainBitonic ? 2 : plainTile) : n_;
        // `radix` skips the digits in which all keys agree, so CUB is told of them too.
        u64 differing = 0;
        for (const u64 code : codes)
            differing |= code ^ codes.front();
        endBit_ = static_cast<int>(std::bit_width(differing));
        beginBit_ = std::min(std::countr_zero(differing), endBit_);
        std::vector<Code> keys(codes.begin(), codes.end());
        keys.resize(length_, ~Code{0});
        std::vector<u32> origins(length_);
        std::iota(origins.begin(), origins.end(), 0);
        inputKeys_ = deviceArray(length_, keys.data());
        inputOrigins_ = deviceArray(length_, origins.data());
        for (int i = 0; i < 2; ++i) {
            keys_[i] = deviceArray<Code>(length_);
            origins_[i] = deviceArray<u32>(length_);
        }
        if (baseline == Baseline::CubRadix || baseline == Baseline::CubMerge) {
            // Without scratch memory, CUB only says how much it needs.
            runCub();
            scratch_ = deviceArray<std::byte>(scratchBytes_);
        }
    }

    void reset() override {
        checkCuda(cudaMemcpy(keys_[0].get(), inputKeys_.get(), length_ * sizeof(Code), cudaMemcpyDeviceToDevice),
                  "copying a buffer");
        checkCuda(cudaMemcpy(origins_[0].get(), inputOrigins_.get(), length_ * sizeof(u32), cudaMemcpyDeviceToDevice),
                  "copying a buffer");
        checkCuda(cudaDeviceSynchronize(), "copying a buffer");
    }

    void sort() override {
        switch (baseline_) {
        case Baseline::PlainBitonic: runBitonic(1); break;
        case Baseline::PlainTiledBitonic: runBitonic(plainTile); break;
        case Baseline::ThreadPerChunkMerge: runMerge(); break;
        default: runCub();
        }
        checkCuda(cudaGetLastError(), "launching a baseline");
        checkCuda(cudaDeviceSynchronize(), "running a baseline");
    }

    std::vector<u64> codes() override {
        std::vector<Code> keys(n_);
        checkCuda(cudaMemcpy(keys.data(), keys_[result_].get(), n_ * sizeof(Code), cudaMemcpyDeviceToHost),
                  "copying results back");
        return {keys.begin(), keys.end()};
    }

private:
    void runCub() {
        result_ = baseline_ == Baseline::CubRadix;
        checkCuda(baseline_ == Baseline::CubRadix
                      ? cub::DeviceRadixSort::SortPairs(scratch_.get(), scratchBytes_, keys_[0].get(), keys_[1].get(),
                                                        origins_[0].get(), origins_[1].get(), n_, beginBit_, endBit_)
                      : cub::DeviceMergeSort::StableSortPairs(scratch_.get(), scratchBytes_, keys_[0].get(),
                                                              origins_[0].get(), n_, Less{}),
                  "launching a baseline");
    }

    /// A tile of 1 leaves every layer to global memory.
    void runBitonic(u32 tile) {
        const u32 threads = lesser(length_ / 2, 256);
        const auto runTiles = [&](u32 firstSize, u32 lastSize) {
            if (tile > 1)
                plainBitonicTile<<<length_ / tile, tile / 2>>>(keys_[0].get(), origins_[0].get(), firstSize, lastSize);
        };
        runTiles(2, tile);
        for (u32 size = 2 * tile; size <= length_; size *= 2) {
            for (u32 stride = size / 2; stride >= tile; stride /= 2)
                plainBitonicLayer<<<length_ / 2 / threads, threads>>>(keys_[0].get(), origins_[0].get(), size, stride);
            runTiles(size, size);
        }
    }

    void runMerge() {
        result_ = 0;
        for (u32 chunk = 2; chunk / 2 < n_; chunk *= 2, result_ ^= 1)
            plainMerge<<<divideUp(n_, chunk), 1>>>(keys_[result_].get(), keys_[result_ ^ 1].get(), n_, chunk);
    }

    Baseline baseline_;
    u32 n_;
    u32 length_;
    int beginBit_;
    int endBit_;
    DeviceArray<Code> inputKeys_;
    DeviceArray<u32> inputOrigins_;
    DeviceArray<Code> keys_[2];
    DeviceArray<u32> origins_[2];
    DeviceArray<std::byte> scratch_;
    std::size_t scratchBytes_ = 0;
    int result_ = 0;
};

} // namespace

std::unique_ptr<BaselineSort> cudaBaselineSort(Baseline baseline, std::span<const u64> codes, u32 codeBytes) {
    if (codes.empty() || baseline == Baseline::StdSort || baseline == Baseline::StdStableSort)
        return nullptr;
    if (baseline == Baseline::ThreadPerChunkMerge) {
        // Its last launch takes seconds, and a GPU that drives a display kills one that does.
        int hasWatchdog = 0;
        checkCuda(cudaDeviceGetAttribute(&hasWatchdog, cudaDevAttrKernelExecTimeout, 0), "starting");
        if (codes.size() > (hasWatchdog ? 1U << 20 : 1U << 24))
            return nullptr;
    }
    if (codeBytes == 4)
        return std::make_unique<CudaBaseline<u32>>(baseline, codes);
    return std::make_unique<CudaBaseline<u64>>(baseline, codes);
}

} // namespace sortscope
