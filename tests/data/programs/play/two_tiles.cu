// Each key finds its place in a merge, between two tiles or, with HALVES, the halves of one.
#include "host.cuh"

__device__ int placeOf(const int* from, int t, int count, int width) {
    const int begin = t / (2 * width) * 2 * width, middle = min(begin + width, count);
    const bool isLeft = t < middle;
    int low = isLeft ? middle : begin, high = isLeft ? min(begin + 2 * width, count) : middle;
    const int key = from[t];
    while (low < high) {
        const int probe = (low + high) / 2;
        if (isLeft ? from[probe] < key : from[probe] <= key)
            low = probe + 1;
        else
            high = probe;
    }
    return t + low - middle;
}

__global__ void sortTiles(int* keys, int n) {
#ifdef HALVES
    __shared__ int tile[2][16];
    int *from = tile[0], *to = tile[1];
#else
    __shared__ int ping[16], pong[16];
    int *from = ping, *to = pong;
#endif
    const int t = threadIdx.x, first = blockIdx.x * 16, count = min(16, n - first);
    if (t < count)
        from[t] = keys[first + t];
    __syncthreads();
    for (int width = 1; width < 16; width *= 2) {
        if (t < count)
            to[placeOf(from, t, count, width)] = from[t];
        __syncthreads();
        std::swap(from, to);
    }
    if (t < count)
        keys[first + t] = from[t];
}

__global__ void mergeRuns(const int* from, int* to, int n, int width) {
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t < n)
        to[placeOf(from, t, n, width)] = from[t];
}

int main() {
    const std::vector<int> keys = randomKeys<int>(N);
    UPLOAD(int, d_keys, keys);
    ALLOCATE(int, d_spare, N);
    sortTiles<<<(N + 15) / 16, 16>>>(d_keys, N);
    afterLaunch(d_keys, N);
    for (int width = 16; width < N; width *= 2) {
        mergeRuns<<<(N + 15) / 16, 16>>>(d_keys, d_spare, N, width);
        std::swap(d_keys, d_spare);
        afterLaunch(d_keys, N);
    }
    print("result", d_keys, N);
}
