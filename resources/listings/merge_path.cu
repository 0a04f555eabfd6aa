// Merge sort in which every block, and every thread in it, produces an equal
// share of each merge.
#include "start.cuh"

const int TILE = @tile@; // keys in a block's shared memory
const int ITEMS = @items@; // keys that one thread merges
const int THREADS = TILE / ITEMS;

#include "host.cuh"

#include "swap.cuh"

#include "order.cuh"

#include "merging.cuh"

#include "co_rank.cuh"

#include "copy_together.cuh"

// One thread copies keys.
__device__ void copyAlone(Key* to, const Key* from, int count) {
    for (int i = 0; i < count; ++i)
        to[i] = from[i];
}

// One thread sorts a few keys, by odd-even transposition.
__device__ void sortAlone(Key* keys, int count) {
    for (int phase = 0; phase < count; ++phase)
        for (int i = phase % 2; i + 1 < count; i += 2)
            if (before(keys[i + 1], keys[i]))
                swap(keys[i], keys[i + 1]);
}

// Each block sorts one tile. Thread t owns the cells [first, last) of it.
__global__ void sortTile(Key* keys, int n) {
    __shared__ Key tile[TILE];
    Key held[ITEMS];
    int t = threadIdx.x;
    int offset = blockIdx.x * TILE, count = min(TILE, n - offset);
    int first = min(t * ITEMS, count), last = min(first + ITEMS, count);

    //: Load the tile into shared memory
    // Load the tile. Each thread then sorts its own cells.
    copyTogether(tile, keys + offset, count);
    __syncthreads();
    //: Each thread sorts up to
    sortAlone(tile + first, last - first);
    __syncthreads();

    for (int width = ITEMS; width < TILE; width *= 2) {
        //: Teams of
        // All threads read their runs before any thread writes.
        int begin = first - first % (2 * width);
        int middle = min(begin + width, count);
        int end = min(begin + 2 * width, count);
        mergeShare(tile, begin, middle, end, first, last, held);
        __syncthreads();
        //: Write the runs of up to
        copyAlone(tile + first, held, last - first);
        __syncthreads();
    }
    //: Store the sorted tile
    copyTogether(keys + offset, tile, count);
}

// Thread t finds how many keys of the left run come before output tile t.
__global__ void partitionRuns(const Key* keys, int* splits, int n, int width) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    int offset = t * TILE;
    if (offset >= n)
        return;
    int begin = offset - offset % (2 * width);
    int middle = min(begin + width, n), end = min(begin + 2 * width, n);

    //: Search along each tile's cross-diagonal
    //: Write where the path crosses
    splits[t] = coRank(offset - begin, keys + begin, middle - begin,
                       keys + middle, end - middle);
}

// Each block merges the two pieces that make up its output tile.
__global__ void mergeTile(const Key* from, Key* to, const int* splits, int n,
                          int width) {
    __shared__ Key tile[TILE];
    Key held[ITEMS];
    int t = threadIdx.x, b = blockIdx.x;
    int offset = b * TILE, count = min(TILE, n - offset);
    int first = min(t * ITEMS, count), last = min(first + ITEMS, count);
    int begin = offset - offset % (2 * width);
    int middle = min(begin + width, n), end = min(begin + 2 * width, n);

    //: Load the tile's piece of each run
    // The left piece ends where the next tile's begins.
    int i = splits[b], j = offset - begin - i;
    int left = (offset + count == end ? middle - begin : splits[b + 1]) - i;
    copyTogether(tile, from + begin + i, left);
    copyTogether(tile + left, from + middle + j, count - left);
    __syncthreads();

    //: Each thread finds its own diagonal
    // Merge into registers, write back, and store the tile.
    mergeShare(tile, 0, left, count, first, last, held);
    __syncthreads();
    //: Write the merged keys back
    copyAlone(tile + first, held, last - first);
    __syncthreads();
    //: Store the tile in the other buffer
    copyTogether(to + offset, tile, count);
}

#ifdef four-ways
// Where run r begins, of the four that the output cell `offset` comes from.
__device__ int runStart(int offset, int r, int n, int width) {
    return min(offset - offset % (4 * width) + r * width, n);
}

// Thread t finds where the piece of each run begins, for output tile t.
__global__ void partitionFourRuns(const Key* keys, int* splits, int n,
                                  int width) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    int offset = t * TILE, at[4];
    if (offset >= n)
        return;
    for (int r = 0; r < 4; ++r)
        at[r] = runStart(offset, r, n, width);

    //: Look ahead in each run
    //: Write how far each run
    //: Advance in the runs
    // Look a quarter of the way ahead in each run. The run whose key there
    // sorts first can skip that far.
    for (int wanted = offset % (4 * width); wanted > 0;) {
        int skip = divideUp(wanted, 4), best = -1;
        const Key* ahead = keys + skip - 1;
        for (int r = 0; r < 4; ++r)
            if (at[r] + skip <= runStart(offset, r + 1, n, width))
                if (best < 0 || before(ahead[at[r]], ahead[at[best]]))
                    best = r;
        at[best] += skip;
        wanted -= skip;
    }
    for (int r = 0; r < 4; ++r)
        splits[4 * t + r] = at[r];
}

// Loads the block's four pieces. Piece r then begins at tile[start[r]].
__device__ void loadPieces(Key* tile, int* start, const Key* from,
                           const int* splits, int n, int width) {
    int b = blockIdx.x, offset = b * TILE;
    bool endsMerge = offset + TILE >= runStart(offset, 4, n, width);
    start[0] = 0;
    for (int r = 0; r < 4; ++r) {
        int begin = splits[4 * b + r];
        int end = endsMerge ? runStart(offset, r + 1, n, width)
                            : splits[4 * (b + 1) + r];
        copyTogether(tile + start[r], from + begin, end - begin);
        start[r + 1] = start[r] + end - begin;
    }
}

// Each block merges the four pieces of its output tile, in two rounds.
__global__ void mergeFourPieces(const Key* from, Key* to, const int* splits,
                                int n, int width) {
    __shared__ Key tile[TILE];
    Key held[ITEMS];
    int t = threadIdx.x, start[5];

    //: Load the pieces of up to four runs
    loadPieces(tile, start, from, splits, n, width);
    __syncthreads();

    int half = start[2], count = start[4];
    int first = min(t * ITEMS, count), last = min(first + ITEMS, count);
    //: Merge the pieces in pairs
    // One thread may finish the first half and begin the second.
    int cut = min(max(half, first), last);
    mergeShare(tile, 0, start[1], half, first, cut, held);
    mergeShare(tile, half, start[3], count, cut, last, held + (cut - first));
    __syncthreads();
    //: Write the two halves back
    copyAlone(tile + first, held, last - first);
    __syncthreads();

    //: Merge the two halves
    mergeShare(tile, 0, half, count, first, last, held);
    __syncthreads();
    //: Write the merged tile back
    copyAlone(tile + first, held, last - first);
    __syncthreads();
    //: Store the merged tile
    copyTogether(to + blockIdx.x * TILE, tile, count);
}

#endif
void sortKeys(Key* keys, int n) {
    if (n < 2)
        return;
    int tiles = divideUp(n, TILE);
    Key *d_keys, *d_other;
    int* d_splits;
    check(cudaMalloc(&d_keys, n * sizeof(Key)));
    check(cudaMalloc(&d_other, n * sizeof(Key)));
#ifdef four-ways
    check(cudaMalloc(&d_splits, 4 * tiles * sizeof(int)));
#else
    check(cudaMalloc(&d_splits, tiles * sizeof(int)));
#endif
    copyToDevice(d_keys, keys, n);

    sortTile<<<tiles, THREADS>>>(d_keys, n);
    int blocks = blocksFor(tiles, 32), threads = threadsFor(tiles, 32);
#ifdef four-ways
    int width = TILE;
    for (; 2 * width < n; width *= 4) {
        partitionFourRuns<<<blocks, threads>>>(d_keys, d_splits, n, width);
        mergeFourPieces<<<tiles, THREADS>>>(d_keys, d_other, d_splits, n,
                                            width);
        swap(d_keys, d_other);
    }
    if (width < n) { // Two runs are left.
#else
    for (int width = TILE; width < n; width *= 2) {
#endif
        partitionRuns<<<blocks, threads>>>(d_keys, d_splits, n, width);
        mergeTile<<<tiles, THREADS>>>(d_keys, d_other, d_splits, n, width);
        swap(d_keys, d_other);
    }

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
    cudaFree(d_other);
    cudaFree(d_splits);
}
