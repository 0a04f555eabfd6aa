// Batcher's odd-even merge sort, with one launch for each layer.
#include "start.cuh"

#include "host.cuh"

#include "power_of_two.cuh"

#include "padding.cuh"

#include "comparator.cuh"

// All comparators point the same way.
__global__ void oddEvenMergeLayer(Key* keys, int size, int stride) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    int p = 2 * t - t % stride;

    //: Compare keys
    // The first layer compares the two runs. Each later one reaches back,
    // and leaves the ends of the chunk alone.
    if (stride == size / 2)
        compareExchange(keys, p, p + stride);
    else if (p % size >= stride)
        compareExchange(keys, p - stride, p);
}

void sortKeys(Key* keys, int n) {
    int length = paddedLength(n);
    Key* d_keys;
    check(cudaMalloc(&d_keys, length * sizeof(Key)));
    copyPadded(d_keys, keys, n, length);

    int blocks = blocksFor(length / 2), threads = threadsFor(length / 2);
    for (int size = 2; size <= length; size *= 2)
        for (int stride = size / 2; stride > 0; stride /= 2)
            oddEvenMergeLayer<<<blocks, threads>>>(d_keys, size, stride);

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
}
