// A bitonic sort in shared memory, with a race.
#include <cstdio>

const int N = 16;

__global__ void bitonicSort(int* keys, int n) {
    __shared__ int tile[N];
    int t = threadIdx.x;
    tile[t] = keys[t];
    tile[t + n / 2] = keys[t + n / 2];
    __syncthreads();
    for (int size = 2; size <= n; size *= 2)
        for (int stride = size / 2; stride > 0; stride /= 2) {
            int p = 2 * t - t % stride;
            int a = tile[p], b = tile[p + stride];
            if ((a > b) == (p / size % 2 == 0))
                tile[p] = b, tile[p + stride] = a;
        }
    __syncthreads();
    keys[t] = tile[t];
    keys[t + n / 2] = tile[t + n / 2];
}

int main() {
    int keys[N] = {42, 20, 51, 84, 7, 10, 69, 13, 47, 75, 8, 65, 28, 5, 12, 56};
    int* d_keys;
    cudaMalloc(&d_keys, sizeof keys);
    cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
    bitonicSort<<<1, 1>>>(d_keys, 2); // A first test, on two keys.
    bitonicSort<<<1, N / 2>>>(d_keys, N);
    cudaMemcpy(keys, d_keys, sizeof keys, cudaMemcpyDeviceToHost);
    for (int key : keys)
        printf("%d ", key);
    printf("\n");
}
