// Kernels of a first course that move or compare values, and are not meant to order them.
#include <cstdio>

constexpr int side = 8, n = side * side;

__global__ void transpose(const int* from, int* to) {
    __shared__ int tile[side][side + 1];
    tile[threadIdx.y][threadIdx.x] = from[threadIdx.y * side + threadIdx.x];
    __syncthreads();
    to[threadIdx.y * side + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void greatest(int* cells) {
    for (int stride = n / 2; stride > 0; stride /= 2) {
        if (threadIdx.x < stride)
            cells[threadIdx.x] = max(cells[threadIdx.x], cells[threadIdx.x + stride]);
        __syncthreads();
    }
}

__global__ void scan(int* cells) {
    for (int stride = 1; stride < n; stride *= 2) {
        const int left = threadIdx.x >= stride ? cells[threadIdx.x - stride] : 0;
        __syncthreads();
        cells[threadIdx.x] += left;
        __syncthreads();
    }
}

__global__ void histogram(const int* cells, int* bins) {
    atomicAdd(&bins[cells[threadIdx.x]], 1);
}

int main() {
    int input[n], result[n], *a, *b;
    cudaMalloc(&a, sizeof input);
    cudaMalloc(&b, sizeof input);
    for (int pattern = 0; pattern < 4; ++pattern) {
        for (int i = 0; i < n; ++i)
            input[i] = (i * i * 31 + i * 7 + pattern) % 61;
        cudaMemcpy(a, input, sizeof input, cudaMemcpyHostToDevice);
        cudaMemset(b, 0, sizeof input);
        if (pattern == 0)
            transpose<<<1, dim3(side, side)>>>(a, b);
        else if (pattern == 1)
            greatest<<<1, n>>>(a);
        else if (pattern == 2)
            scan<<<1, n>>>(a);
        else
            histogram<<<1, n>>>(a, b);
        cudaMemcpy(result, pattern % 3 == 0 ? b : a, sizeof result, cudaMemcpyDeviceToHost);
        printf("%d %d %d\n", result[0], result[1], result[n - 1]);
    }
}
