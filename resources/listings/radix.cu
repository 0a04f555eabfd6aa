// Radix sort, least significant digit first: a histogram, a scan and a stable
// scatter for each digit.
#include "start.cuh"

const int RADIX = @radix@; // values that one digit can take
const int DIGITS = @digits@; // digits in a key
const int TILE = @tile@; // keys that one block takes
const int THREADS = @threads@; // at least RADIX

#include "host.cuh"

#include "swap.cuh"

#include "bits.cuh"

// `place` is 1 for the last digit, RADIX for the one before it, and so on.
__host__ __device__ int digitOf(Key key, Bits place) {
    Bits bits = bitsOf(key);
#ifdef descending
    return RADIX - 1 - bits / place % RADIX; // The largest digit goes first.
#else
    return bits / place % RADIX;
#endif
}

// Each block counts the digits of its tile, into its own column.
__global__ void radixHistogram(const Key* keys, int* histogram, int n,
                               Bits place) {
    __shared__ int counters[RADIX];
    int t = threadIdx.x;
    int offset = blockIdx.x * TILE, count = min(TILE, n - offset);

    //: Clear the block's counters
    // Clear the counters.
    if (t < RADIX)
        counters[t] = 0;
    __syncthreads();

    //: Find each key's bucket and count it
    // Count in shared memory, where atomics are cheap.
    for (int i = t; i < count; i += blockDim.x)
        atomicAdd(&counters[digitOf(keys[offset + i], place)], 1);
    __syncthreads();

    //: Write the block's counts
    // Row t of the histogram belongs to digit t.
    if (t < RADIX)
        histogram[t * gridDim.x + blockIdx.x] = counters[t];
}

#include "scan.cuh"

#include "rank.cuh"

// Where this block's first key with a digit goes: behind all keys with an
// earlier digit, and behind those with the same digit in earlier blocks.
__device__ int startOf(int digit, const int* sums) {
    int row = gridDim.x + 1, start = sums[digit * row + blockIdx.x];
    for (int d = 0; d < digit; ++d)
        start += sums[d * row + gridDim.x];
    return start;
}

// Keys with the same digit keep their order.
__global__ void radixScatter(const Key* from, Key* to, const int* sums, int n,
                             Bits place) {
    __shared__ int digits[TILE], ranks[TILE], starts[RADIX];
    int t = threadIdx.x;
    int offset = blockIdx.x * TILE, count = min(TILE, n - offset);

    //: Load the tile into registers
    // Find each key's digit.
    for (int i = t; i < count; i += blockDim.x)
        digits[i] = digitOf(from[offset + i], place);
    __syncthreads();

    // Thread t looks after digit t.
    if (t < RADIX) {
        //: Rank each key
        rankBucket(t, digits, ranks, count);
        //: Scan the counters
        starts[t] = startOf(t, sums);
    }
    __syncthreads();

    //: Group the tile by bucket
    //: Write each group
    // A key goes to its digit's start, plus its rank.
    for (int i = t; i < count; i += blockDim.x)
        to[starts[digits[i]] + ranks[i]] = from[offset + i];
}

// A digit in which all keys agree would move nothing.
bool allAgree(const Key* keys, int n, Bits place) {
    for (int i = 1; i < n; ++i)
        if (digitOf(keys[i], place) != digitOf(keys[0], place))
            return false;
    return true;
}

void sortKeys(Key* keys, int n) {
    int tiles = divideUp(n, TILE);
    Key *d_keys, *d_other;
    int *d_histogram, *d_sums;
    check(cudaMalloc(&d_keys, n * sizeof(Key)));
    check(cudaMalloc(&d_other, n * sizeof(Key)));
    check(cudaMalloc(&d_histogram, RADIX * tiles * sizeof(int)));
    check(cudaMalloc(&d_sums, RADIX * (tiles + 1) * sizeof(int)));
    copyToDevice(d_keys, keys, n);

    Bits place = 1;
    for (int digit = 0; digit < DIGITS; ++digit, place *= RADIX) {
        if (allAgree(keys, n, place))
            continue;
        radixHistogram<<<tiles, THREADS>>>(d_keys, d_histogram, n, place);
        scanRows<<<RADIX, scanThreads(tiles)>>>(d_histogram, d_sums, tiles);
        radixScatter<<<tiles, THREADS>>>(d_keys, d_other, d_sums, n, place);
        swap(d_keys, d_other);
    }

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
    cudaFree(d_other);
    cudaFree(d_histogram);
    cudaFree(d_sums);
}
