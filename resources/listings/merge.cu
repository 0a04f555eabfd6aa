// Bottom-up merge sort between two buffers.
#include "start.cuh"

#ifdef long-merges
const int SHARE = @share@; // the most keys that one thread merges

#endif
#include "host.cuh"

#include "swap.cuh"

#include "order.cuh"

#include "merging.cuh"

#ifdef long-merges
#include "co_rank.cuh"

// Two runs of `width` make a chunk. Thread t fills `share` of its cells.
__global__ void mergeRuns(const Key* from, Key* to, int n, int width,
                          int share) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    int first = t * share, last = min(first + share, n);
    if (first >= n)
        return;

    //: Each thread merges its share
    // The last chunk may be short, or have only one run.
    int begin = first - first % (2 * width);
    int middle = min(begin + width, n);
    int end = min(begin + 2 * width, n);
    mergeShare(from, begin, middle, end, first, last, to + first);
}
#else
// Thread t merges two runs of `width` into chunk t.
__global__ void mergeRuns(const Key* from, Key* to, int n, int width) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    int begin = t * 2 * width;
    if (begin >= n)
        return;

    //: Each thread merges its share
    // The last chunk may be short, or have only one run.
    int middle = min(begin + width, n);
    int end = min(begin + 2 * width, n);
    mergeSequential(from + begin, middle - begin, from + middle, end - middle,
                    to + begin);
}
#endif

void sortKeys(Key* keys, int n) {
    Key *d_keys, *d_other;
    check(cudaMalloc(&d_keys, n * sizeof(Key)));
    check(cudaMalloc(&d_other, n * sizeof(Key)));
    copyToDevice(d_keys, keys, n);

    for (int width = 1; width < n; width *= 2) {
#ifdef long-merges
        int share = min(2 * width, SHARE), shares = divideUp(n, share);
        int blocks = blocksFor(shares), threads = threadsFor(shares);
        mergeRuns<<<blocks, threads>>>(d_keys, d_other, n, width, share);
#else
        int chunks = divideUp(n, 2 * width);
        int blocks = blocksFor(chunks), threads = threadsFor(chunks);
        mergeRuns<<<blocks, threads>>>(d_keys, d_other, n, width);
#endif
        swap(d_keys, d_other);
    }

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
    cudaFree(d_other);
}
