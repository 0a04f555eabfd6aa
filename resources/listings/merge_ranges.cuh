// Ranges that are still long at MAX_DEPTH are merge sorted, so that no input
// takes quadratic time.
const int SHARE = @share@; // the most keys that one thread merges

#include "merging.cuh"

#include "co_rank.cuh"

__global__ void copyArray(const Key* from, Key* to, int n) {
    //: Copy the array to the other buffer
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = t; i < n; i += gridDim.x * blockDim.x)
        to[i] = from[i];
}

// Two runs, and the cells of their merge that one thread fills.
struct Share { int begin, middle, end, first, last; };

__global__ void mergeRuns(const Key* from, Key* to, const Share* shares,
                          int count) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= count)
        return;

    //: Each thread merges its share
    Share s = shares[t];
    mergeShare(from, s.begin, s.middle, s.end, s.first, s.last, to + s.first);
}

// Cuts the ranges into shares, for runs of `width`, and returns their number.
int listShares(Share* shares, const Range* ranges, int count, int width) {
    int length = min(2 * width, SHARE), listed = 0;
    for (int r = 0; r < count; ++r) {
        int end = ranges[r].end;
        for (int first = ranges[r].begin; first < end; first += length) {
            int begin = first - (first - ranges[r].begin) % (2 * width);
            shares[listed++] = {begin, min(begin + width, end),
                                min(begin + 2 * width, end), first,
                                min(first + length, end)};
        }
    }
    return listed;
}

// Afterwards d_keys points to the buffer that holds the keys.
void mergeSortRanges(Key*& d_keys, Key*& d_other, int n, const Range* ranges,
                     int count) {
    int longest = 0, copiers = divideUp(n, 4);
    for (int r = 0; r < count; ++r)
        longest = max(longest, ranges[r].end - ranges[r].begin);
    copyArray<<<blocksFor(copiers), threadsFor(copiers)>>>(d_keys, d_other, n);

    Share *shares = new Share[n], *d_shares;
    check(cudaMalloc(&d_shares, n * sizeof(Share)));
    for (int width = 1; width < longest; width *= 2) {
        int listed = listShares(shares, ranges, count, width);
        copyToDevice(d_shares, shares, listed);
        int blocks = blocksFor(listed), threads = threadsFor(listed);
        mergeRuns<<<blocks, threads>>>(d_keys, d_other, d_shares, listed);
        swap(d_keys, d_other);
    }
    cudaFree(d_shares);
    delete[] shares;
}
