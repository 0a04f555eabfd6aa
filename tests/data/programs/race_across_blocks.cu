// expect: race-across-blocks
// __syncthreads() is used as if it held the whole grid.
#include <cstdio>
#include <cstdlib>

__global__ void oddEven(int* keys, int n) {
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    for (int phase = 0; phase < n; ++phase) {
        const int i = 2 * t + phase % 2;
        if (i + 1 < n && keys[i] > keys[i + 1]) { // fault
            const int held = keys[i];             // fault
            keys[i] = keys[i + 1];                // fault
            keys[i + 1] = held;                   // fault
        }
        __syncthreads();
    }
}

int main() {
    const int n = 16;
    int keys[n];
    srand(7);
    for (int i = 0; i < n; ++i)
        keys[i] = rand() % 50;
    int* d_keys;
    cudaMalloc(&d_keys, sizeof keys);
    cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
    oddEven<<<2, 4>>>(d_keys, n);
    cudaMemcpy(keys, d_keys, sizeof keys, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; ++i)
        printf("%d ", keys[i]);
    printf("\n");
}
