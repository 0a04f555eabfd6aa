// Each block counts the buckets of its tile, into its own column.
__global__ void countTile(const Key* keys, Key* aside, Level level, Rule rule,
                          int* counts) {
    __shared__ int counters[BUCKETS];
    int t = threadIdx.x;
    Tile tile = level.tiles[blockIdx.x];

    //: Clear the block's counters
    if (t < level.buckets)
        counters[t] = 0;
    __syncthreads();

    //: Find each key's bucket and count it
    for (int i = tile.begin + t; i < tile.end; i += blockDim.x) {
        Key key = keys[i];
        atomicAdd(&counters[bucketOf(key, i, tile.task, level, rule)], 1);
        if (aside) // The scatter will write them back from there.
            aside[i] = key;
    }
    __syncthreads();

    //: Write the block's counts
    if (t < level.buckets)
        counts[t * level.tileCount + blockIdx.x] = counters[t];
}

#include "scan.cuh"

// The keys that the blocks [first, last) have in a bucket.
__device__ int keysIn(int bucket, int first, int last, Level level,
                      const int* sums) {
    const int* row = sums + bucket * (level.tileCount + 1);
    return row[last] - row[first];
}

// A block for each task, and a thread for each of its buckets.
__global__ void placeBuckets(Level level, Rule rule, const int* sums,
                             int tooMany, Bucket* buckets, int* demand) {
    __shared__ int ends[BUCKETS];
    int t = threadIdx.x;
    Task task = level.tasks[blockIdx.x];
    int past = task.firstBlock + divideUp(task.end - task.begin, TILE);

    //: Find each bucket's length
    int length = keysIn(t, task.firstBlock, past, level, sums);
    ends[t] = length;
    __syncthreads();

    //: Each bucket begins where
    scanInBlock(ends);
    int end = task.begin + ends[t];
    bool again = length >= tooMany && mayDiffer(blockIdx.x, rule);
    buckets[blockIdx.x * blockDim.x + t] = {end - length, end, again};

    //: Count the buckets that must be split again
    if (again) {
        atomicAdd(&demand[0], 1);
        atomicAdd(&demand[1], divideUp(length, TILE));
    }
}

#include "rank.cuh"

// Each key goes to its bucket. The keys of a bucket keep their order.
__global__ void scatterTile(const Key* from, Key* to, Level level, Rule rule,
                            const int* sums, const Bucket* buckets) {
    __shared__ int found[TILE], ranks[TILE], starts[BUCKETS];
    int t = threadIdx.x;
    Tile tile = level.tiles[blockIdx.x];
    int first = tile.begin, count = tile.end - first;

    //: Load the tile into registers
    // Find each key's bucket.
    for (int i = t; i < count; i += blockDim.x)
        found[i] = bucketOf(from[first + i], first + i, tile.task, level, rule);
    __syncthreads();

    if (t < level.buckets) { // Thread t looks after bucket t.
        //: Rank each key
        rankBucket(t, found, ranks, count);
        //: Scan the counters
        starts[t] = buckets[tile.task * level.buckets + t].begin +
                    keysIn(t, tile.firstBlock, blockIdx.x, level, sums);
    }
    __syncthreads();

    //: Group the tile by bucket
    //: Write each group
    for (int i = t; i < count; i += blockDim.x)
        to[starts[found[i]] + ranks[i]] = from[first + i];
}

// One block makes a task of each bucket that is to be split again.
__global__ void queueTasks(const Bucket* buckets, int count, Level next) {
    __shared__ int tasks[1024], blocks[1024];
    int t = threadIdx.x, share = divideUp(count, blockDim.x);
    int first = t * share, last = min(first + share, count);

    //: Count the new tasks
    tasks[t] = blocks[t] = 0;
    for (int i = first; i < last; ++i) {
        if (buckets[i].splitAgain) {
            tasks[t] += 1;
            blocks[t] += divideUp(buckets[i].end - buckets[i].begin, TILE);
        }
    }
    __syncthreads();

    //: List the new tasks
    // The sums count a thread's own tasks too, so it lists them backwards.
    scanInBlock(tasks);
    scanInBlock(blocks);
    for (int i = last - 1; i >= first; --i) {
        if (buckets[i].splitAgain) {
            blocks[t] -= divideUp(buckets[i].end - buckets[i].begin, TILE);
            next.tasks[--tasks[t]] = {buckets[i].begin, buckets[i].end,
                                      blocks[t]};
        }
    }
}

// Thread t cuts out the tile of block t. A spare block gets an empty one.
__global__ void assignTiles(Level next) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= next.tileCount)
        return;

    //: Search for each block's task
    int low = 0, past = next.taskCount;
    while (past - low > 1) {
        int middle = (low + past) / 2;
        if (next.tasks[middle].firstBlock <= t)
            low = middle;
        else
            past = middle;
    }
    Task task = next.tasks[low];
    int begin = min(task.begin + (t - task.firstBlock) * TILE, task.end);
    next.tiles[t] = {begin, min(begin + TILE, task.end), task.firstBlock, low};
}
