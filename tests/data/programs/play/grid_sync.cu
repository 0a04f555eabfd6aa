// A kernel makes the keys, and one launch sorts them, with grid.sync() between its phases.
#include "host.cuh"

#include <cooperative_groups.h>

__global__ void makeKeys(int* keys, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        keys[i] = (i * 37 + 11) % 19;
}

__global__ void oddEven(int* keys, int n) {
    for (int phase = 0; phase < n; ++phase) {
        const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + phase % 2;
        if (i + 1 < n && keys[i] > keys[i + 1])
            std::swap(keys[i], keys[i + 1]);
        cooperative_groups::this_grid().sync();
    }
}

int main() {
    int n = N;
    ALLOCATE(int, d_keys, N);
    makeKeys<<<1, 32>>>(d_keys, n);
    void* arguments[] = {&d_keys, &n};
    cudaLaunchCooperativeKernel((void*)oddEven, N / 16 + 1, 8, arguments);
    afterLaunch(d_keys, N);
    print("result", d_keys, N);
}
