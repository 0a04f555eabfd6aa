// A sort with a grid-wide barrier, and the tiles of cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>

namespace cg = cooperative_groups;

struct Bounds {
    int n;
    double unused;
};

__global__ void oddEvenSort(float* keys, Bounds bounds) {
    const cg::grid_group grid = cg::this_grid();
    for (int phase = 0; phase < bounds.n; ++phase) {
        const int i = 2 * grid.thread_rank() + phase % 2;
        if (i + 1 < bounds.n && keys[i] < keys[i + 1]) {
            const float held = keys[i];
            keys[i] = keys[i + 1];
            keys[i + 1] = held;
        }
        grid.sync();
    }
}

__device__ int rotate(cg::thread_group group, int* cells, int value) {
    cells[group.thread_rank()] = value;
    group.sync();
    value = cells[(group.thread_rank() + 1) % group.size()];
    group.sync();
    return value;
}

__global__ void tiles(int* out) {
    __shared__ int cells[64];
    const cg::thread_block block = cg::this_thread_block();
    const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    const int t = block.thread_rank();
    int sum = cg::reduce(tile, t, cg::plus<int>()) + cg::inclusive_scan(tile, t) + cg::exclusive_scan(tile, 2);
    sum += tile.shfl(t, 3) + tile.shfl_xor(t, 1) + tile.shfl_down(t, 2) + tile.ballot(t % 3 == 0);
    sum += rotate(tile, cells + 8 * tile.meta_group_rank(), t);
    cg::sync(block);
    out[t] = sum + rotate(block, cells, t);
}

int main() {
    Bounds bounds = {37};
    float* keys;
    int* out;
    cudaMallocManaged((void**)&keys, bounds.n * sizeof(float));
    cudaMallocManaged(&out, 64 * sizeof(int));
    for (int i = 0; i < bounds.n; ++i)
        keys[i] = (i * 29 % 41 - 20) * 0.5f;
    void* arguments[] = {&keys, &bounds};
    cudaLaunchCooperativeKernel((void*)oddEvenSort, 5, 4, arguments);
    tiles<<<1, dim3(16, 4)>>>(out);
    cudaDeviceSynchronize();
    for (int i = 0; i < bounds.n; ++i)
        printf("%g ", keys[i]);
    for (int t = 0; t < 64; ++t)
        printf("%d ", out[t]);
    printf("\n");
}
