// Quicksort with one thread for each range. The host launches one depth of
// the recursion at a time.
#include "start.cuh"

const int LEAF = @leaf@; // the longest range that gets a selection sort
const int MAX_DEPTH = @max-depth@; // the depth at which merge sort takes over

#include "host.cuh"

#include "swap.cuh"

#include "order.cuh"

struct Range { int begin, end; };

__device__ void selectionSort(Key* keys, Range range) {
    for (int i = range.begin; i + 1 < range.end; ++i) {
        int least = i;
        for (int j = i + 1; j < range.end; ++j)
            if (before(keys[j], keys[least]))
                least = j;
        if (least != i)
            swap(keys[i], keys[least]);
    }
}

// Hoare's partition around the middle key. It writes the two children.
__device__ void partition(Key* keys, Range range, Range* children) {
    int i = range.begin, j = range.end - 1;
    Key pivot = keys[(i + j) / 2];
    while (i <= j) {
        while (before(keys[i], pivot))
            ++i;
        while (before(pivot, keys[j]))
            --j;
        if (i > j)
            break;
        if (i < j)
            swap(keys[i], keys[j]);
        ++i;
        --j;
    }
    children[0] = {range.begin, j + 1};
    children[1] = {i, range.end};
}

// Thread t takes range t, whose children are 2t and 2t + 1.
__global__ void quickDepth(Key* keys, const Range* ranges, Range* children,
                           int count) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= count)
        return;

    //: Each thread partitions its range
    // A short range is sorted at once, and has no children.
    Range range = ranges[t];
    if (range.end - range.begin > LEAF) {
        partition(keys, range, children + 2 * t);
    } else {
        selectionSort(keys, range);
        children[2 * t] = {0, 0};
        children[2 * t + 1] = {0, 0};
    }
}

// Replaces the ranges by their unsorted children, and returns their number.
int runDepth(Key* d_keys, Range* ranges, int count) {
    Range *d_ranges, *d_children;
    check(cudaMalloc(&d_ranges, count * sizeof(Range)));
    check(cudaMalloc(&d_children, 2 * count * sizeof(Range)));
    copyToDevice(d_ranges, ranges, count);

    int blocks = blocksFor(count, 32), threads = threadsFor(count, 32);
    quickDepth<<<blocks, threads>>>(d_keys, d_ranges, d_children, count);

    copyToHost(ranges, d_children, 2 * count);
    cudaFree(d_ranges);
    cudaFree(d_children);
    int open = 0;
    for (int r = 0; r < 2 * count; ++r)
        if (ranges[r].end - ranges[r].begin >= 2)
            ranges[open++] = ranges[r];
    return open;
}

#include "merge_ranges.cuh"

// At the depth limit, short ranges get one more launch. Long ones are merged.
void finish(Key*& d_keys, Key*& d_other, int n, Range* ranges, int count) {
    Range* leaves = new Range[2 * count];
    int shortOnes = 0, longOnes = 0;
    for (int r = 0; r < count; ++r) {
        if (ranges[r].end - ranges[r].begin <= LEAF)
            leaves[shortOnes++] = ranges[r];
        else
            ranges[longOnes++] = ranges[r];
    }
    if (shortOnes > 0)
        runDepth(d_keys, leaves, shortOnes);
    if (longOnes > 0)
        mergeSortRanges(d_keys, d_other, n, ranges, longOnes);
    delete[] leaves;
}

void sortKeys(Key* keys, int n) {
    if (n < 2)
        return;
    Key *d_keys, *d_other;
    check(cudaMalloc(&d_keys, n * sizeof(Key)));
    check(cudaMalloc(&d_other, n * sizeof(Key)));
    copyToDevice(d_keys, keys, n);

    Range* ranges = new Range[n];
    ranges[0] = {0, n};
    int count = 1;
    for (int depth = 0; depth < MAX_DEPTH && count > 0; ++depth)
        count = runDepth(d_keys, ranges, count);
    finish(d_keys, d_other, n, ranges, count);

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
    cudaFree(d_other);
    delete[] ranges;
}
