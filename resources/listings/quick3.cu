// Quicksort with three pivots and queues of tasks, after TurtleSort.
#include "start.cuh"

const int CHUNKS = @chunks@; // first tasks, which are merged at the end
const int NETWORK = @network@; // the longest bucket for a fixed network
const int BRUTE = @brute@; // the longest bucket for odd-even transposition
const int MAX_DEPTH = @max-depth@; // the depth at which merge sort takes over
const int TILE = @tile@; // keys of a task that one block takes
const int THREADS = @threads@; // threads on a tile
const int NETWORK_THREADS = @network-threads@; // threads on a leaf of each kind
const int BRUTE_THREADS = @brute-threads@;

#include "host.cuh"

#include "swap.cuh"

#include "comparator.cuh"

struct Range { int begin, end; };

__host__ __device__ int lengthOf(Range r) { return r.end - r.begin; }

#include "quick3_partition.cuh"

#include "copy_together.cuh"

// Block b sorts range b of a queue. This returns the length of that leaf.
__device__ int loadLeaf(Key* leaf, const Key* keys, const Range* leaves) {
    //: Load the leaf
    Range range = leaves[blockIdx.x];
    copyTogether(leaf, keys + range.begin, lengthOf(range));
    __syncthreads();

    return lengthOf(range);
}

__device__ void storeLeaf(Key* keys, const Key* leaf, const Range* leaves) {
    //: Store the sorted leaf
    Range range = leaves[blockIdx.x];
    copyTogether(keys + range.begin, leaf, lengthOf(range));
}

// Network k has 4 * 2^k wires, and begins at FIRST_LAYER[k]. Short layers are
// filled up with {0, 0}.
__constant__ int FIRST_LAYER[] = {@first-layers@};
__constant__ int LAYERS[][NETWORK_THREADS][2] = {
    @layers@
};

__global__ void networkLeaves(Key* keys, const Range* leaves) {
    __shared__ Key leaf[NETWORK];
    int length = loadLeaf(leaf, keys, leaves);

    // Take the smallest network that has enough wires.
    int k = 0;
    while (4 << k < length)
        ++k;
    for (int layer = FIRST_LAYER[k]; layer < FIRST_LAYER[k + 1]; ++layer) {
        //: Layer {} of a fixed network
        int i = LAYERS[layer][threadIdx.x][0];
        int j = LAYERS[layer][threadIdx.x][1];
        if (i < j && j < length)
            compareExchange(leaf, i, j);
        __syncthreads();
    }
    storeLeaf(keys, leaf, leaves);
}

__global__ void oddEvenLeaves(Key* keys, const Range* leaves) {
    __shared__ Key leaf[BRUTE];
    int length = loadLeaf(leaf, keys, leaves);

    for (int phase = 0; phase < length; ++phase) {
        //: Phase {} of odd-even
        int first = 2 * threadIdx.x + phase % 2;
        for (int p = first; p + 1 < length; p += 2 * blockDim.x)
            compareExchange(leaf, p, p + 1);
        __syncthreads();
    }
    storeLeaf(keys, leaf, leaves);
}

// The last chunk takes the remainder.
__host__ __device__ int chunkStart(int chunk, int chunks, int n) {
    return chunk < chunks ? chunk * (n / chunks) : n;
}

// Merges runs of `width` chunks. Thread t finds the place of key t.
__global__ void rankMerge(const Key* from, Key* to, int n, int chunks,
                          int width) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= n)
        return;
    int chunk = min(t / (n / chunks), chunks - 1);
    int first = chunk - chunk % (2 * width);
    int middle = chunkStart(first + width, chunks, n);
    bool isLeft = t < middle;

    //: Each thread finds its key's rank
    // Search the other run. Equal keys of the left run stay ahead.
    Key key = from[t];
    int low = isLeft ? middle : chunkStart(first, chunks, n);
    int high = isLeft ? chunkStart(first + 2 * width, chunks, n) : middle;
    while (low < high) {
        int at = (low + high) / 2;
        if (isLeft ? before(from[at], key) : !before(key, from[at]))
            low = at + 1;
        else
            high = at;
    }
    to[t + low - middle] = key;
}

#include "merge_ranges.cuh"

Queue newQueue(int count, int blocks) {
    Range* d_tasks;
    int* d_firstBlocks;
    check(cudaMalloc(&d_tasks, count * sizeof(Range)));
    check(cudaMalloc(&d_firstBlocks, count * sizeof(int)));
    return {count, blocks, d_tasks, d_firstBlocks};
}

void freeQueue(Queue queue) {
    cudaFree(queue.tasks);
    cudaFree(queue.firstBlocks);
}

// Each chunk of two keys or more is a task.
Queue firstQueue(int n, int chunks) {
    Range tasks[CHUNKS];
    int firstBlocks[CHUNKS], count = 0, blocks = 0;
    for (int c = 0; c < chunks; ++c) {
        Range chunk = {chunkStart(c, chunks, n), chunkStart(c + 1, chunks, n)};
        if (lengthOf(chunk) < 2)
            continue;
        tasks[count] = chunk;
        firstBlocks[count++] = blocks;
        blocks += divideUp(lengthOf(chunk), TILE);
    }
    Queue queue = newQueue(count, blocks);
    copyToDevice(queue.tasks, tasks, count);
    copyToDevice(queue.firstBlocks, firstBlocks, count);
    return queue;
}

// Queues the buckets of `count` tasks by length, and sorts the short ones.
Queue dispatch(Key* d_keys, Range* d_children, int* d_demand, int count) {
    int *d_slots, total[4];
    check(cudaMalloc(&d_slots, 4 * (count + 1) * sizeof(int)));
    scanRows<<<4, scanThreads(count)>>>(d_demand, d_slots, count);
    for (int row = 0; row < 4; ++row)
        copyToHost(&total[row], d_slots + row * (count + 1) + count, 1);

    Range *d_network, *d_oddEven;
    check(cudaMalloc(&d_network, total[TO_NETWORK] * sizeof(Range)));
    check(cudaMalloc(&d_oddEven, total[TO_ODD_EVEN] * sizeof(Range)));
    Queue next = newQueue(total[TO_PARTITION], total[BLOCKS]);
    enqueueBuckets<<<blocksFor(count), threadsFor(count)>>>(
        d_children, d_slots, count, d_network, d_oddEven, next);
    if (int leaves = total[TO_NETWORK])
        networkLeaves<<<leaves, NETWORK_THREADS>>>(d_keys, d_network);
    if (int leaves = total[TO_ODD_EVEN])
        oddEvenLeaves<<<leaves, BRUTE_THREADS>>>(d_keys, d_oddEven);

    cudaFree(d_slots);
    cudaFree(d_network);
    cudaFree(d_oddEven);
    return next;
}

// Takes the tasks of a queue one depth further, and returns the next queue.
Queue runDepth(Key* d_keys, Key* d_other, Queue queue) {
    int blocks = queue.blocks, *d_counts, *d_sums, *d_demand;
    Range* d_children;
    check(cudaMalloc(&d_counts, 7 * blocks * sizeof(int)));
    check(cudaMalloc(&d_sums, 7 * (blocks + 1) * sizeof(int)));
    check(cudaMalloc(&d_children, 7 * queue.count * sizeof(Range)));
    check(cudaMalloc(&d_demand, 4 * queue.count * sizeof(int)));

    countPivotBuckets<<<blocks, THREADS>>>(d_keys, d_other, queue, d_counts);
    scanRows<<<7, scanThreads(blocks)>>>(d_counts, d_sums, blocks);
    scatterPivotBuckets<<<blocks, THREADS>>>(d_other, d_keys, queue, d_sums,
                                             d_children, d_demand);
    Queue next = dispatch(d_keys, d_children, d_demand, queue.count);

    cudaFree(d_counts);
    cudaFree(d_sums);
    cudaFree(d_children);
    cudaFree(d_demand);
    freeQueue(queue);
    return next;
}

void sortKeys(Key* keys, int n) {
    if (n < 2)
        return;
    Key *d_keys, *d_other;
    check(cudaMalloc(&d_keys, n * sizeof(Key)));
    check(cudaMalloc(&d_other, n * sizeof(Key)));
    copyToDevice(d_keys, keys, n);

    int chunks = min(CHUNKS, n);
    Queue queue = firstQueue(n, chunks);
    for (int depth = 0; depth < MAX_DEPTH && queue.count > 0; ++depth)
        queue = runDepth(d_keys, d_other, queue);
    if (queue.count > 0) {
        Range* ranges = new Range[queue.count];
        copyToHost(ranges, queue.tasks, queue.count);
        mergeSortRanges(d_keys, d_other, n, ranges, queue.count);
        delete[] ranges;
    }
    for (int width = 1; width < chunks; width *= 2) {
        rankMerge<<<blocksFor(n), threadsFor(n)>>>(d_keys, d_other, n, chunks,
                                                   width);
        swap(d_keys, d_other);
    }

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
    cudaFree(d_other);
    freeQueue(queue);
}
