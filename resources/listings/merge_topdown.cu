// Top-down merge sort. One launch merges all the nodes of one depth of the
// recursion, the deepest first.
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

// A team of threads merges the two halves of a node.
__global__ void mergeRuns(const Key* from, Key* to, int n, int depth,
                          int team) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    int node = t / team;
    if (node >= 1 << depth)
        return;
#else
// Each thread merges the two halves of one node.
__global__ void mergeRuns(const Key* from, Key* to, int n, int depth) {
    int node = blockIdx.x * blockDim.x + threadIdx.x;
#endif

    // Walk down from the root. The bits of `node` say left or right.
    int begin = 0, end = n;
    for (int bit = depth - 1; bit >= 0; --bit) {
        if ((node >> bit) & 1)
            begin = (begin + end) / 2;
        else
            end = (begin + end) / 2;
    }

    //: Each thread merges its share
    int middle = (begin + end) / 2;
#ifdef long-merges
    int first = min(begin + t % team * SHARE, end);
    int last = min(first + SHARE, end);
    mergeShare(from, begin, middle, end, first, last, to + first);
#else
    mergeSequential(from + begin, middle - begin, from + middle, end - middle,
                    to + begin);
#endif
}

void sortKeys(Key* keys, int n) {
    Key *d_keys, *d_other;
    check(cudaMalloc(&d_keys, n * sizeof(Key)));
    check(cudaMalloc(&d_other, n * sizeof(Key)));
    copyToDevice(d_keys, keys, n);

    int depths = 0;
    while (1 << depths < n)
        ++depths;
    for (int depth = depths - 1; depth >= 0; --depth) {
        int nodes = 1 << depth;
#ifdef long-merges
        int team = divideUp(divideUp(n, nodes), SHARE), all = nodes * team;
        int blocks = blocksFor(all), threads = threadsFor(all);
        mergeRuns<<<blocks, threads>>>(d_keys, d_other, n, depth, team);
#else
        int blocks = blocksFor(nodes), threads = threadsFor(nodes);
        mergeRuns<<<blocks, threads>>>(d_keys, d_other, n, depth);
#endif
        swap(d_keys, d_other);
    }

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
    cudaFree(d_other);
}
