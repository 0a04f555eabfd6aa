// expect: out-of-bounds
// Eleven keys in a network for sixteen.
#include <cstdio>
#include <cstdlib>

__global__ void bitonicLayer(int* keys, int size, int stride) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ stride;
    if (partner > i && (keys[i] > keys[partner]) == ((i & size) == 0)) { // fault
        const int held = keys[i];                                        // fault
        keys[i] = keys[partner];                                         // fault
        keys[partner] = held;                                            // fault
    }
}

int main() {
    const int n = 11;
    int keys[n];
    srand(7);
    for (int i = 0; i < n; ++i)
        keys[i] = rand() % 50;
    int* d_keys;
    cudaMalloc(&d_keys, sizeof keys);
    cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
    for (int size = 2; size < 2 * n; size *= 2)
        for (int stride = size / 2; stride > 0; stride /= 2)
            bitonicLayer<<<1, n>>>(d_keys, size, stride);
    cudaMemcpy(keys, d_keys, sizeof keys, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; ++i)
        printf("%d ", keys[i]);
    printf("\n");
}
