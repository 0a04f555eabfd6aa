const int LONGEST = @tile@; // keys of a bucket that one block finishes
const int BUCKETS = @buckets@; // the most into which a level splits
const int TILE = @split-tile@; // keys that one block counts or scatters
const int THREADS = @threads@; // of such a block
const int FINISH_THREADS = @finish-threads@;
const int BINS = @bins@; // in the finish

// The buckets of the levels that run before the host looks at any result.
const int PLANNED[] = {
    @planned@
};

#include "host.cuh"

#include "swap.cuh"

#include "bits.cuh"

// A number that rises in the order of the sort: @direction@.
__host__ __device__ Bits codeOf(Key key) {
#ifdef descending
    return ~bitsOf(key);
#else
    return bitsOf(key);
#endif
}

// The bits that a number needs.
__host__ __device__ int widthOf(Bits number) {
    int width = 0;
    for (; number > 0; number /= 2)
        ++width;
    return width;
}

struct Bucket { int begin, end, splitAgain; };

// A task is a range to split. It has a block for each of its tiles.
struct Task { int begin, end, firstBlock; };
struct Tile { int begin, end, firstBlock, task; };

struct Level {
    int taskCount, tileCount;
    Task* tasks;
    Tile* tiles;
    int buckets; // of each task
};

#ifdef gathers
// After a level has grouped its tiles, a bucket has a piece in each tile of
// its task.
struct Pieces {
    Level level;
    int *sums, *starts;
};

#endif
// The order of a stable sort, for the keys at the indices i and j.
__device__ bool precedes(Key a, int i, Key b, int j) {
    return codeOf(a) < codeOf(b) || (codeOf(a) == codeOf(b) && i < j);
}

int powerOfTwo(int least) { return 1 << widthOf(max(least, 1) - 1); }
