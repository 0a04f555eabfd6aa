// Bitonic sort, with one launch for each layer of the network.
#include "start.cuh"

#include "host.cuh"

#include "power_of_two.cuh"

#include "padding.cuh"

#include "comparator.cuh"

// Thread t owns one comparator, whatever the keys are.
__global__ void bitonicLayer(Key* keys, int size, int stride) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    int p = 2 * t - t % stride;

    //: Compare keys
    // Runs of `size` keys go forwards and backwards in turn.
    if (p / size % 2 == 0)
        compareExchange(keys, p, p + stride);
    else
        compareExchange(keys, p + stride, p);
}

void sortKeys(Key* keys, int n) {
    int length = paddedLength(n);
    Key* d_keys;
    check(cudaMalloc(&d_keys, length * sizeof(Key)));
    copyPadded(d_keys, keys, n, length);

    int blocks = blocksFor(length / 2), threads = threadsFor(length / 2);
    for (int size = 2; size <= length; size *= 2)
        for (int stride = size / 2; stride > 0; stride /= 2)
            bitonicLayer<<<blocks, threads>>>(d_keys, size, stride);

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
}
