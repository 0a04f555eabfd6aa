#include "bucket_split.cuh"

#ifdef gathers
#include "bucket_gather.cuh"

#endif
#include "bucket_finish.cuh"

// What a level leaves.
struct Split {
    Bucket* buckets;
    int count;
    int demand[2]; // the buckets to split again, and their tiles
#ifdef gathers
    Pieces pieces;
#endif
};

Level allocateLevel(int taskCount, int tileCount, int buckets) {
    Task* d_tasks;
    Tile* d_tiles;
    check(cudaMalloc(&d_tasks, taskCount * sizeof(Task)));
    check(cudaMalloc(&d_tiles, tileCount * sizeof(Tile)));
    return {taskCount, tileCount, d_tasks, d_tiles, buckets};
}

Level firstLevel(int n) {
    Level level = allocateLevel(1, divideUp(n, TILE), PLANNED[0]);
    Task whole = {0, n, 0};
    copyToDevice(level.tasks, &whole, 1);
    for (int block = 0; block < level.tileCount; ++block) {
        Tile tile = {block * TILE, min((block + 1) * TILE, n), 0, 0};
        copyToDevice(level.tiles + block, &tile, 1);
    }
    return level;
}

Level nextLevel(Split last, int tileCount, int buckets) {
    Level next = allocateLevel(last.demand[0], tileCount, buckets);
    int threads = min(powerOfTwo(last.count), 1024);
    queueTasks<<<1, threads>>>(last.buckets, last.count, next);
    assignTiles<<<blocksFor(tileCount), threadsFor(tileCount)>>>(next);
    return next;
}

// The buckets get their ranges. Returns the prefix sums of the counts.
int* place(int* d_counts, Level level, Rule rule, int tooMany, Split& result) {
    int tiles = level.tileCount, rows = level.buckets;
    int *d_sums, *d_demand;
    Bucket* d_buckets;
    cudaFree(result.buckets);
    result.count = level.taskCount * rows;
    check(cudaMalloc(&d_sums, rows * (tiles + 1) * sizeof(int)));
    check(cudaMalloc(&d_buckets, result.count * sizeof(Bucket)));
    check(cudaMalloc(&d_demand, 2 * sizeof(int)));
    check(cudaMemset(d_demand, 0, 2 * sizeof(int)));

    scanRows<<<rows, scanThreads(tiles)>>>(d_counts, d_sums, tiles);
    placeBuckets<<<level.taskCount, rows>>>(level, rule, d_sums, tooMany,
                                            d_buckets, d_demand);

    result.buckets = d_buckets;
    copyToHost(result.demand, d_demand, 2);
    cudaFree(d_demand);
    return d_sums;
}

// With an `aside`, the keys go there and come back to `from`.
void split(Key* from, Key* aside, Key* to, Level level, Rule rule, int tooMany,
           Split& result) {
    int tiles = level.tileCount;
    int* d_counts;
    check(cudaMalloc(&d_counts, level.buckets * tiles * sizeof(int)));

    countTile<<<tiles, THREADS>>>(from, aside, level, rule, d_counts);
    int* d_sums = place(d_counts, level, rule, tooMany, result);
    scatterTile<<<tiles, THREADS>>>(aside ? aside : from, to, level, rule,
                                    d_sums, result.buckets);

    void* used[] = {d_counts, d_sums, level.tasks, level.tiles, rule};
    for (void* memory : used)
        cudaFree(memory);
}

#ifdef gathers
void release(Pieces old) {
    void* used[] = {old.level.tasks, old.level.tiles, old.sums, old.starts};
    for (void* memory : used)
        cudaFree(memory);
}

// A level with no count and no scatter. It leaves its buckets in pieces.
void group(Key* from, Key* to, Level level, Rule rule, int tooMany,
           Split& result) {
    int cells = level.buckets * level.tileCount;
    int *d_counts, *d_starts;
    check(cudaMalloc(&d_counts, cells * sizeof(int)));
    check(cudaMalloc(&d_starts, cells * sizeof(int)));

    groupTile<<<level.tileCount, THREADS>>>(from, to, result.pieces, level,
                                            rule, d_counts, d_starts);
    int* d_sums = place(d_counts, level, rule, tooMany, result);

    release(result.pieces);
    result.pieces = {level, d_sums, d_starts};
    cudaFree(d_counts);
}

#endif
void sortKeys(Key* keys, int n) {
    if (n < 2)
        return;
    Key *d_keys, *d_other;
    Bucket* d_whole;
    Bucket whole = {0, n, 0};
    check(cudaMalloc(&d_keys, n * sizeof(Key)));
    check(cudaMalloc(&d_other, n * sizeof(Key)));
    check(cudaMalloc(&d_whole, sizeof whole));
    copyToDevice(d_keys, keys, n);
    copyToDevice(d_whole, &whole, 1);
    Split last = {d_whole, 1};

    // The planned levels split every bucket, into the other buffer.
    int levels = n > LONGEST ? sizeof PLANNED / sizeof(int) : 0;
    Plan plan(keys, n);
    for (int i = 0; i < levels && !plan.isSorted; ++i) {
        bool isLast = i + 1 == levels;
        Level level = i == 0
                          ? firstLevel(n)
                          : nextLevel(last, n / TILE + last.count, PLANNED[i]);
        Rule rule = plan.chooseAhead(d_keys, level, isLast);
        int tooMany = isLast ? LONGEST + 1 : 0;
#ifdef gathers
        group(d_keys, d_other, level, rule, tooMany, last);
        swap(d_keys, d_other);
        if (plan.isSorted || (isLast && last.demand[0] > 0)) {
            // No finish will gather these buckets.
            scatterTile<<<level.tileCount, THREADS>>>(
                d_keys, d_other, level, rule, last.pieces.sums, last.buckets);
            swap(d_keys, d_other);
        } else if (isLast) {
            finishBuckets<<<last.count, FINISH_THREADS>>>(d_other, last.buckets,
                                                          d_keys, last.pieces);
            swap(d_keys, d_other);
            plan.isSorted = true;
        }
        cudaFree(rule);
#else
        split(d_keys, NULL, d_other, level, rule, tooMany, last);
        swap(d_keys, d_other);
#endif
    }

    // Finish what fits a tile, and split only the rest again.
    while (!plan.isSorted) {
        finishBuckets<<<last.count, FINISH_THREADS>>>(d_keys, last.buckets);
        if (last.demand[0] == 0)
            break;
        int wanted = powerOfTwo(4 * n / LONGEST / last.demand[0]);
        Level level =
            nextLevel(last, last.demand[1], min(max(wanted, 16), BUCKETS));
        split(d_keys, d_other, d_keys, level, chooseAgain(d_keys, level),
              LONGEST + 1, last);
    }

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
    cudaFree(d_other);
    cudaFree(last.buckets);
#ifdef gathers
    release(last.pieces);
#endif
}
