// Every block has all keys in its tile. The memory is managed.
#include "host.cuh"

__global__ void rankSort(const int* from, int* to, int n) {
    __shared__ int all[N];
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        all[i] = from[i];
    __syncthreads();
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= n)
        return;
    int rank = 0;
    for (int i = 0; i < n; ++i)
        rank += all[i] < all[t] || (all[i] == all[t] && i < t);
    to[rank] = all[t];
}

int main() {
    int *keys, *sorted;
    cudaMallocManaged(&keys, N * sizeof(int));
    cudaMallocManaged(&sorted, N * sizeof(int));
    for (int i = 0; i < N; ++i)
        keys[i] = rand() % 20;
    rankSort<<<(N + 15) / 16, 16>>>(keys, sorted, N);
    cudaDeviceSynchronize();
    afterLaunch(sorted, N);
    printf("result");
    for (int i = 0; i < N; ++i)
        printf(" %d", sorted[i]);
    printf("\n");
}
