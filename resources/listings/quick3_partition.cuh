// The tasks of one depth. A long task has several blocks, a tile to each.
struct Queue {
    int count, blocks;
    Range* tasks;
    int* firstBlocks;
};

// What one block works on.
struct Work {
    int task, firstBlock;
    Range range; // the whole task
    int offset, count; // the block's tile
};

// A binary search finds the last task that begins at this block or before.
__device__ Work workOf(Queue queue) {
    int block = blockIdx.x, task = 0, past = queue.count;
    while (past - task > 1) {
        int middle = (task + past) / 2;
        if (queue.firstBlocks[middle] <= block)
            task = middle;
        else
            past = middle;
    }
    Range range = queue.tasks[task];
    int firstBlock = queue.firstBlocks[task];
    int offset = range.begin + (block - firstBlock) * TILE;
    return {task, firstBlock, range, offset, min(TILE, range.end - offset)};
}

// A task's first, middle and last keys, in order.
__device__ void choosePivots(Key* pivots, const Key* keys, Range range) {
    pivots[0] = keys[range.begin];
    pivots[1] = keys[range.begin + lengthOf(range) / 2];
    pivots[2] = keys[range.end - 1];
    compareExchange(pivots, 0, 1);
    compareExchange(pivots, 1, 2);
    compareExchange(pivots, 0, 1);
}

// Buckets 1, 3 and 5 hold the keys that equal a pivot, and are final.
__device__ int bucketOf(Key key, const Key* pivots) {
    for (int p = 0; p < 3; ++p) {
        if (before(key, pivots[p]))
            return 2 * p;
        if (!before(pivots[p], key))
            return 2 * p + 1;
    }
    return 6;
}

// Each block counts the seven buckets of its tile, into its own column.
__global__ void countPivotBuckets(const Key* keys, Key* aside, Queue queue,
                                  int* counts) {
    __shared__ int counters[7];
    int t = threadIdx.x;
    Work work = workOf(queue);
    Key pivots[3];

    //: Clear the block's counters
    choosePivots(pivots, keys, work.range);
    if (t < 7)
        counters[t] = 0;
    __syncthreads();

    //: Find each key's bucket and count it
    // Copy the keys aside too, so that the scatter can write them back.
    for (int i = t; i < work.count; i += blockDim.x) {
        Key key = keys[work.offset + i];
        atomicAdd(&counters[bucketOf(key, pivots)], 1);
        aside[work.offset + i] = key;
    }
    __syncthreads();

    //: Write the block's counts
    if (t < 7)
        counts[t * gridDim.x + blockIdx.x] = counters[t];
}

#include "scan.cuh"

#include "rank.cuh"

// The keys of a bucket in the task's blocks before `block`.
__device__ int keysBefore(int block, int bucket, Work work, const int* sums) {
    const int* row = sums + bucket * (gridDim.x + 1);
    return row[block] - row[work.firstBlock];
}

// The cells that a bucket of the task will fill.
__device__ Range cellsOf(int bucket, Work work, const int* sums) {
    int past = work.firstBlock + divideUp(lengthOf(work.range), TILE);
    int begin = work.range.begin;
    for (int b = 0; b < bucket; ++b)
        begin += keysBefore(past, b, work, sums);
    return {begin, begin + keysBefore(past, bucket, work, sums)};
}

// The rows of the demand table: three queues, and the blocks for the third.
enum { TO_NETWORK, TO_ODD_EVEN, TO_PARTITION, BLOCKS, NOWHERE };

__device__ int queueFor(int length) {
    return length < 2          ? NOWHERE
           : length <= NETWORK ? TO_NETWORK
           : length <= BRUTE   ? TO_ODD_EVEN
                               : TO_PARTITION;
}

// What the task's unfinished buckets add to one row of that table.
__device__ int demandOf(int row, Work work, const int* sums) {
    int demand = 0;
    for (int bucket = 0; bucket < 7; bucket += 2) {
        int length = lengthOf(cellsOf(bucket, work, sums));
        if (queueFor(length) == row)
            demand += 1;
        if (queueFor(length) == TO_PARTITION && row == BLOCKS)
            demand += divideUp(length, TILE);
    }
    return demand;
}

// Each key goes to its bucket. The keys of a bucket keep their order.
__global__ void scatterPivotBuckets(const Key* aside, Key* keys, Queue queue,
                                    const int* sums, Range* children,
                                    int* demand) {
    __shared__ int buckets[TILE], ranks[TILE], starts[7];
    int t = threadIdx.x, block = blockIdx.x;
    Work work = workOf(queue);
    Key pivots[3];

    //: Load the tile into registers
    // Find each key's bucket.
    choosePivots(pivots, aside, work.range);
    for (int i = t; i < work.count; i += blockDim.x)
        buckets[i] = bucketOf(aside[work.offset + i], pivots);
    __syncthreads();

    if (t < 7) { // Thread t looks after bucket t.
        //: Rank each key
        rankBucket(t, buckets, ranks, work.count);
        //: Scan the counters
        starts[t] = cellsOf(t, work, sums).begin;
        starts[t] += keysBefore(block, t, work, sums);
    }
    __syncthreads();

    //: Group the tile by bucket
    //: Write each group
    for (int i = t; i < work.count; i += blockDim.x)
        keys[starts[buckets[i]] + ranks[i]] = aside[work.offset + i];

    //: The task's first block notes
    // The task's first block reports its buckets.
    if (block == work.firstBlock && t < 7)
        children[7 * work.task + t] = cellsOf(t, work, sums);
    //: It counts the entries
    if (block == work.firstBlock && t < 4)
        demand[t * queue.count + work.task] = demandOf(t, work, sums);
}

// Thread t queues the buckets of task t, at the slots that the scan gave it.
__global__ void enqueueBuckets(const Range* children, const int* slots,
                               int count, Range* forNetwork, Range* forOddEven,
                               Queue next) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= count)
        return;
    Range* queues[3] = {forNetwork, forOddEven, next.tasks};
    int slot[4];
    for (int row = 0; row < 4; ++row)
        slot[row] = slots[row * (count + 1) + t];

    //: Put each unfinished bucket
    for (int bucket = 0; bucket < 7; bucket += 2) {
        Range child = children[7 * t + bucket];
        int q = queueFor(lengthOf(child));
        if (q == TO_PARTITION) {
            next.firstBlocks[slot[q]] = slot[BLOCKS];
            slot[BLOCKS] += divideUp(lengthOf(child), TILE);
        }
        if (q != NOWHERE)
            queues[q][slot[q]++] = child;
    }
}
