// Bitonic sort that runs all the short strides in shared memory.
#include "start.cuh"

const int TILE = @tile@; // keys in a block's shared memory
const int THREADS = @threads@; // threads on a tile
#ifdef fused
const int HELD = @fused@; // keys that a thread takes through several layers
#endif
#ifdef segmented
const int SEGMENT = @segmented@; // each run of this many keys is sorted on its own
#endif

#include "host.cuh"

#ifndef segmented
#include "power_of_two.cuh"

#endif
#include "padding.cuh"

#include "comparator.cuh"

__device__ void compareApart(Key* keys, int p, int stride, bool forwards) {
    if (forwards)
        compareExchange(keys, p, p + stride);
    else
        compareExchange(keys, p + stride, p);
}

// Runs of `size` keys go forwards and backwards in turn.
__device__ bool goesForwards(int index, int size, bool flipped) {
#ifdef segmented
    if (size == SEGMENT)
        return true;
#endif
    return (index / size % 2 == 0) != flipped;
}

#ifdef spread
const int ROW = 128 / sizeof(Key); // keys that fill the 32 banks once

#ifdef padded
// Padded: a spare cell after each row shifts the next row along the banks.
__device__ int cellOf(int i) { return i + i / ROW; }
#else
// Swizzled: each row has its keys in another order, so in other banks.
__device__ int cellOf(int i) { return i ^ (i / ROW % ROW); }
#endif

#endif
// For each size in a range, all the strides that fit in a tile.
__global__ void bitonicTile(Key* keys, int length, int firstSize, int lastSize,
                            bool flipped) {
#ifdef padded
    __shared__ Key tile[TILE + TILE / ROW];
#else
    __shared__ Key tile[TILE];
#endif
    int offset = blockIdx.x * TILE, count = min(TILE, length - offset);

    //: Load the tile from global
    // Load the tile.
    for (int i = threadIdx.x; i < count; i += blockDim.x)
#ifdef spread
        tile[cellOf(i)] = keys[offset + i];
#else
        tile[i] = keys[offset + i];
#endif
    __syncthreads();

    for (int size = firstSize; size <= lastSize; size *= 2) {
        //: Size {}: run
        for (int stride = min(size, TILE) / 2; stride > 0; stride /= 2) {
            //: Size {}: compare
            // One layer of comparators.
            for (int t = threadIdx.x; t < count / 2; t += blockDim.x) {
                int p = 2 * t - t % stride;
                bool forwards = goesForwards(offset + p, size, flipped);
#ifdef spread
                int a = cellOf(p), b = cellOf(p + stride);
                compareExchange(tile, forwards ? a : b, forwards ? b : a);
#else
                compareApart(tile, p, stride, forwards);
#endif
            }
            __syncthreads();
        }
    }

    //: Store the tile back
    // Store the tile.
    for (int i = threadIdx.x; i < count; i += blockDim.x)
#ifdef spread
        keys[offset + i] = tile[cellOf(i)];
#else
        keys[offset + i] = tile[i];
#endif
}

#ifdef fused
// Strides that are too long for a tile. A thread takes `count` keys that lie
// `stride` apart, and runs all the layers among them.
__global__ void bitonicGlobal(Key* keys, int length, int size, int stride,
                              int count) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= length / count)
        return;
    int first = t / stride * stride * count + t % stride;
    bool forwards = goesForwards(first, size, false);

    //: Compare keys {} apart in global
    //: Run the strides
    // No other thread touches these keys, so the layers need no barrier.
    Key held[HELD];
    for (int k = 0; k < count; ++k)
        held[k] = keys[first + k * stride];
    for (int gap = count / 2; gap > 0; gap /= 2)
        for (int k = 0; k < count / 2; ++k)
            compareApart(held, 2 * k - k % gap, gap, forwards);
    for (int k = 0; k < count; ++k)
        keys[first + k * stride] = held[k];
}

// The strides from size / 2 down to TILE, several in each launch.
void runLongStrides(Key* d_keys, int length, int size) {
    for (int stride = size; stride > TILE;) {
        int count = min(HELD, stride / TILE);
        stride /= count;
        int most = count < 16 ? 256 : 128;
        int blocks = blocksFor(length / count, most);
        int threads = threadsFor(length / count, most);
        bitonicGlobal<<<blocks, threads>>>(d_keys, length, size, stride, count);
    }
}
#else
// One layer whose stride is too long for a tile.
__global__ void bitonicGlobal(Key* keys, int length, int size, int stride) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    int p = 2 * t - t % stride;

    //: Compare keys {} apart in global
    if (t < length / 2)
        compareApart(keys, p, stride, goesForwards(p, size, false));
}

void runLongStrides(Key* d_keys, int length, int size) {
    int blocks = blocksFor(length / 2), threads = threadsFor(length / 2);
    for (int stride = size / 2; stride >= TILE; stride /= 2)
        bitonicGlobal<<<blocks, threads>>>(d_keys, length, size, stride);
}
#endif

void sortKeys(Key* keys, int n) {
#ifdef segmented
    int length = divideUp(n, SEGMENT) * SEGMENT, lastSize = SEGMENT;
#else
    int length = paddedLength(n), lastSize = length;
#endif
    if (lastSize < 2)
        return;
    Key* d_keys;
    check(cudaMalloc(&d_keys, length * sizeof(Key)));
    copyPadded(d_keys, keys, n, length);

    // Sort the tiles. If they will be merged, the even ones go backwards.
    int tiles = divideUp(length, TILE);
    bitonicTile<<<tiles, THREADS>>>(d_keys, length, 2, min(TILE, lastSize),
                                    lastSize > TILE);
    for (int size = 2 * TILE; size <= lastSize; size *= 2) {
        runLongStrides(d_keys, length, size);
        bitonicTile<<<tiles, THREADS>>>(d_keys, length, size, size, false);
    }

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
}
