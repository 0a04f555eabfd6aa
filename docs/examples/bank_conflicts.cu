// Six ways for a warp to read 4-byte keys from shared memory.
#include <cstdio>

const int W = 32; // the threads of a warp, and the keys in a row
const int COLUMN = 5;

__global__ void readNeighbours(const int* keys, int* out) {
    __shared__ int tile[W];
    int t = threadIdx.x;
    tile[t] = keys[t];
    __syncthreads();
    out[t] = tile[t];
}

__global__ void readSameKey(const int* keys, int* out) {
    __shared__ int tile[W];
    int t = threadIdx.x;
    tile[t] = keys[t];
    __syncthreads();
    out[t] = tile[W / 2];
}

__global__ void readWithStride(const int* keys, int* out) {
    __shared__ int tile[2 * W];
    int t = threadIdx.x;
    tile[t] = keys[t];
    tile[W + t] = keys[W + t];
    __syncthreads();
    out[t] = tile[2 * t];
}

// Thread t takes a key of row t.
__global__ void readColumn(const int* keys, int* out) {
    __shared__ int tile[W * W];
    int t = threadIdx.x;
    for (int row = 0; row < W; ++row)
        tile[row * W + t] = keys[row * W + t];
    __syncthreads();
    out[t] = tile[t * W + COLUMN];
}

// The same, with a spare cell after each row.
__global__ void readPaddedColumn(const int* keys, int* out) {
    __shared__ int tile[W * (W + 1)];
    int t = threadIdx.x;
    for (int row = 0; row < W; ++row)
        tile[row * (W + 1) + t] = keys[row * W + t];
    __syncthreads();
    out[t] = tile[t * (W + 1) + COLUMN];
}

// The same, with column c of a row kept at c ^ row.
__global__ void readSwizzledColumn(const int* keys, int* out) {
    __shared__ int tile[W * W];
    int t = threadIdx.x;
    for (int row = 0; row < W; ++row)
        tile[row * W + (t ^ row)] = keys[row * W + t];
    __syncthreads();
    out[t] = tile[t * W + (COLUMN ^ t)];
}

int main() {
    int keys[W * W], out[W];
    for (int i = 0; i < W * W; ++i)
        keys[i] = i * 37 % 100;
    int *d_keys, *d_out;
    cudaMalloc(&d_keys, sizeof keys);
    cudaMalloc(&d_out, sizeof out);
    cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
    readNeighbours<<<1, W>>>(d_keys, d_out);
    readSameKey<<<1, W>>>(d_keys, d_out);
    readWithStride<<<1, W>>>(d_keys, d_out);
    readColumn<<<1, W>>>(d_keys, d_out);
    readPaddedColumn<<<1, W>>>(d_keys, d_out);
    readSwizzledColumn<<<1, W>>>(d_keys, d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("The column ends in %d.\n", out[W - 1]);
}
