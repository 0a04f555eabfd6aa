// Odd-even transposition sort: bubble sort with every other pair of
// neighbours compared at once.
#include "start.cuh"

#include "host.cuh"

#include "comparator.cuh"

// Even phases compare (0,1), (2,3), ... and odd ones (1,2), (3,4), ...
__global__ void transpositionPhase(Key* keys, int n, int phase) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    int p = 2 * t + phase % 2;

    //: Compare neighbours
    if (p + 1 < n)
        compareExchange(keys, p, p + 1);
}

void sortKeys(Key* keys, int n) {
    Key* d_keys;
    check(cudaMalloc(&d_keys, n * sizeof(Key)));
    copyToDevice(d_keys, keys, n);

    int blocks = blocksFor(n / 2), threads = threadsFor(n / 2);
    for (int phase = 0; phase < n; ++phase)
        transpositionPhase<<<blocks, threads>>>(d_keys, n, phase);

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
}
