// Bitonic sort of indices. The keys stay where they are.
#include "start.cuh"

#include "host.cuh"

#include "power_of_two.cuh"

#include "order.cuh"

__global__ void fillIndices(int* indices) {
    //: Each thread writes its own index
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    indices[t] = t;
}

// The comparators of bitonic sort, reading each key through its index.
__global__ void argsortLayer(const Key* keys, int* indices, int n, int size,
                             int stride) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    int p = 2 * t - t % stride;

    // Runs of `size` go forwards and backwards in turn.
    bool forwards = p / size % 2 == 0;
    int i = forwards ? p : p + stride;
    int j = forwards ? p + stride : p;

    //: Read the keys through two indices
    // An index from n up has no key: it is padding, and goes last.
    int a = indices[i], b = indices[j];
    if (b < n && (a >= n || before(keys[b], keys[a]))) {
        indices[i] = b;
        indices[j] = a;
    }
}

// The host puts its keys in the order of the sorted indices.
void gatherKeys(Key* keys, const int* d_indices, int n) {
    int* indices = new int[n];
    Key* unsorted = new Key[n];
    copyToHost(indices, d_indices, n);
    for (int i = 0; i < n; ++i)
        unsorted[i] = keys[i];
    for (int i = 0; i < n; ++i)
        keys[i] = unsorted[indices[i]];
    delete[] indices;
    delete[] unsorted;
}

void sortKeys(Key* keys, int n) {
    if (n == 0)
        return;
    int length = paddedLength(n);
    Key* d_keys;
    int* d_indices;
    check(cudaMalloc(&d_keys, n * sizeof(Key)));
    check(cudaMalloc(&d_indices, length * sizeof(int)));
    copyToDevice(d_keys, keys, n);

    fillIndices<<<blocksFor(length), threadsFor(length)>>>(d_indices);
    int blocks = blocksFor(length / 2), threads = threadsFor(length / 2);
    for (int size = 2; size <= length; size *= 2)
        for (int stride = size / 2; stride > 0; stride /= 2)
            argsortLayer<<<blocks, threads>>>(d_keys, d_indices, n, size,
                                              stride);

    gatherKeys(keys, d_indices, n);
    cudaFree(d_keys);
    cudaFree(d_indices);
}
