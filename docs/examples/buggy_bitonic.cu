// A bitonic sort with one planted bug, for the walk-through in docs/check.md. It prints the array after each launch.
//
//     nvcc -o buggy_bitonic buggy_bitonic.cu && ./buggy_bitonic > dump.txt

#include <cstdio>
#include <cstdlib>

constexpr int n = 16;
constexpr int threadsPerBlock = 4;

// One thread for each comparator: k is the size of the runs being built, and j the distance between partners.
__global__ void bitonicLayer(int* keys, int k, int j) {
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    const int low = 2 * t - t % j;
    const int high = low + j;
    const bool ascending = (2 * threadIdx.x & k) == 0;

    const int a = keys[low];
    const int b = keys[high];
    if (ascending ? a > b : a < b) {
        keys[low] = b;
        keys[high] = a;
    }
}

void require(cudaError_t status) {
    if (status != cudaSuccess) {
        std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        std::exit(EXIT_FAILURE);
    }
}

void printRow(const int* keys) {
    for (int i = 0; i < n; ++i)
        std::printf(" %2d", keys[i]);
    std::printf("\n");
}

int main() {
    int keys[n] = {42, 20, 51, 84, 7, 10, 69, 13, 47, 75, 8, 65, 28, 5, 12, 56};
    std::printf("input:   ");
    printRow(keys);

    int* deviceKeys = nullptr;
    require(cudaMalloc(&deviceKeys, sizeof keys));
    require(cudaMemcpy(deviceKeys, keys, sizeof keys, cudaMemcpyHostToDevice));
    for (int k = 2; k <= n; k *= 2) {
        for (int j = k / 2; j > 0; j /= 2) {
            bitonicLayer<<<n / 2 / threadsPerBlock, threadsPerBlock>>>(deviceKeys, k, j);
            require(cudaGetLastError());
            require(cudaMemcpy(keys, deviceKeys, sizeof keys, cudaMemcpyDeviceToHost));
            std::printf("k=%-2d j=%d:", k, j);
            printRow(keys);
        }
    }
    require(cudaFree(deviceKeys));
}
