// expect: race-in-block
// No barrier between the layers.
#include <cstdio>
#include <cstdlib>

__global__ void bitonicTile(int* keys, int n) {
    __shared__ int tile[128];
    const int t = threadIdx.x;
    tile[t] = keys[t];
    __syncthreads();
    for (int size = 2; size <= n; size *= 2) {
        for (int stride = size / 2; stride > 0; stride /= 2) {
            const int partner = t ^ stride;
            if (partner > t && (tile[t] > tile[partner]) == ((t & size) == 0)) { // fault
                const int held = tile[t];                                        // fault
                tile[t] = tile[partner];                                         // fault
                tile[partner] = held;                                            // fault
            }
        }
    }
    keys[t] = tile[t];
}

int main() {
    const int n = 128;
    int keys[n];
    srand(7);
    for (int i = 0; i < n; ++i)
        keys[i] = rand() % 50;
    int* d_keys;
    cudaMalloc(&d_keys, sizeof keys);
    cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
    bitonicTile<<<1, n>>>(d_keys, n);
    cudaMemcpy(keys, d_keys, sizeof keys, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; ++i)
        printf("%d ", keys[i]);
    printf("\n");
}
