// Five ways for a warp to copy 4-byte keys in global memory.
#include <cstdio>

const int THREADS = 32; // one warp
const int RUN = 8;      // keys that one thread takes

__global__ void copyAligned(const int* from, int* to) {
    int i = threadIdx.x;
    to[i] = from[i];
}

__global__ void copyShifted(const int* from, int* to) {
    int i = threadIdx.x + 1;
    to[i] = from[i];
}

__global__ void copyWithStride(const int* from, int* to) {
    int i = threadIdx.x * 2;
    to[i] = from[i];
}

// Each thread takes its own run of neighbouring keys.
__global__ void copyOwnRun(const int* from, int* to) {
    for (int k = 0; k < RUN; ++k) {
        int i = threadIdx.x * RUN + k;
        to[i] = from[i];
    }
}

// Neighbouring threads take neighbouring keys.
__global__ void copyInterleaved(const int* from, int* to) {
    for (int k = 0; k < RUN; ++k) {
        int i = k * THREADS + threadIdx.x;
        to[i] = from[i];
    }
}

int main() {
    int keys[THREADS * RUN];
    for (int i = 0; i < THREADS * RUN; ++i)
        keys[i] = i * 49 % 100;
    int *d_from, *d_to;
    cudaMalloc(&d_from, sizeof keys);
    cudaMalloc(&d_to, sizeof keys);
    cudaMemcpy(d_from, keys, sizeof keys, cudaMemcpyHostToDevice);
    copyAligned<<<1, THREADS>>>(d_from, d_to);
    copyShifted<<<1, THREADS>>>(d_from, d_to);
    copyWithStride<<<1, THREADS>>>(d_from, d_to);
    copyOwnRun<<<1, THREADS>>>(d_from, d_to);
    copyInterleaved<<<1, THREADS>>>(d_from, d_to);
    cudaMemcpy(keys, d_to, sizeof keys, cudaMemcpyDeviceToHost);
    printf("The last key is %d.\n", keys[THREADS * RUN - 1]);
}
