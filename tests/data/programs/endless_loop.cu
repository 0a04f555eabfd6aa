// expect: timeout
// A binary search whose bounds stop moving. Do not run it on a GPU that drives a display.
#include <cstdio>
#include <cstdlib>

__global__ void findRank(const int* keys, int* ranks, int n) {
    int low = 0, high = n;
    while (low < high) {                      // fault
        const int middle = (low + high) / 2;  // fault
        if (keys[middle] < keys[threadIdx.x]) // fault
            low = middle;                     // fault
        else
            high = middle; // fault
    }
    ranks[threadIdx.x] = low;
}

int main() {
    const int n = 8;
    int keys[n];
    srand(7);
    for (int i = 0; i < n; ++i)
        keys[i] = i;
    int* d_keys;
    cudaMalloc(&d_keys, sizeof keys);
    cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
    int* d_ranks;
    cudaMalloc(&d_ranks, sizeof keys);
    findRank<<<1, n>>>(d_keys, d_ranks, n);
    cudaMemcpy(keys, d_keys, sizeof keys, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; ++i)
        printf("%d ", keys[i]);
    printf("\n");
}
