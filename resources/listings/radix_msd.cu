// Radix sort, most significant digit first: split by leading digits until a
// bucket fits a tile, then sort each bucket in shared memory.
#include "start.cuh"

#include "bucket_tables.cuh"

// For each task, the lowest bit of its digit.
typedef int* Rule;

__device__ int bucketOf(Key key, int, int task, Level level, Rule digits) {
    return (codeOf(key) >> digits[task]) % level.buckets;
}

// After the last digit, the keys of a bucket are equal.
__device__ bool mayDiffer(int task, Rule digits) {
    return digits[task] > 0;
}

// Each block finds in how many low bits its keys differ from the task's first.
__global__ void surveyTile(const Key* keys, Level level, int* widths) {
    __shared__ int widest;
    int t = threadIdx.x;
    Tile tile = level.tiles[blockIdx.x];
    Bits first = codeOf(keys[level.tasks[tile.task].begin]);
    if (t == 0)
        widest = 0;
    __syncthreads();

    //: Compare each key's bits
    for (int i = tile.begin + t; i < tile.end; i += blockDim.x)
        atomicMax(&widest, widthOf(codeOf(keys[i]) ^ first));
    __syncthreads();

    //: Write how many bits
    if (t == 0)
        widths[blockIdx.x] = widest;
}

// A block for each task puts its digit at the top of those bits.
__global__ void chooseDigits(Level level, const int* widths, int* digits) {
    __shared__ int widest;
    int t = threadIdx.x, digitBits = widthOf(level.buckets - 1);
    Task task = level.tasks[blockIdx.x];
    int tiles = divideUp(task.end - task.begin, TILE);
    if (t == 0)
        widest = digitBits;
    __syncthreads();

    //: Find the most bits
    for (int i = t; i < tiles; i += blockDim.x)
        atomicMax(&widest, widths[task.firstBlock + i]);
    __syncthreads();

    //: The task's digit is
    if (t == 0)
        digits[blockIdx.x] = widest - digitBits;
}

// The planned levels take one digit after another, below the bits that all
// keys share.
struct Plan {
    int bitsLeft = 0;
    bool isSorted = false;

    Plan(const Key* keys, int n) {
        for (int i = 0; i < n; ++i)
            bitsLeft =
                max(bitsLeft, widthOf(codeOf(keys[i]) ^ codeOf(keys[0])));
    }

    Rule chooseAhead(const Key*, Level level, bool) {
        bitsLeft = max(bitsLeft - widthOf(level.buckets - 1), 0);
        isSorted = bitsLeft == 0;
        int* d_digits;
        check(cudaMalloc(&d_digits, level.taskCount * sizeof(int)));
        for (int task = 0; task < level.taskCount; ++task)
            copyToDevice(d_digits + task, &bitsLeft, 1);
        return d_digits;
    }
};

Rule chooseAgain(const Key* d_keys, Level level) {
    int *d_widths, *d_digits;
    check(cudaMalloc(&d_widths, level.tileCount * sizeof(int)));
    check(cudaMalloc(&d_digits, level.taskCount * sizeof(int)));
    surveyTile<<<level.tileCount, THREADS>>>(d_keys, level, d_widths);
    chooseDigits<<<level.taskCount, THREADS>>>(level, d_widths, d_digits);
    cudaFree(d_widths);
    return d_digits;
}

#include "bucket_sort.cuh"
