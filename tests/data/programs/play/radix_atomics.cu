// A histogram by atomics, a scan and a scatter, with the digit's mask in constant memory.
#include "host.cuh"

__constant__ unsigned mask = 3;

__global__ void count(const unsigned* keys, int* counts, int n, int shift) {
    __shared__ int own[4];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x < 4)
        own[threadIdx.x] = 0;
    __syncthreads();
    if (i < n)
        atomicAdd(&own[keys[i] >> shift & mask], 1);
    __syncthreads();
    if (threadIdx.x < 4)
        atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

__global__ void scan(const int* counts, int* starts) {
    for (int digit = 0, sum = 0; digit < 4; sum += counts[digit++])
        starts[digit] = sum;
}

__global__ void scatter(const unsigned* from, unsigned* to, int* starts, int n, int shift) {
    for (int i = 0; i < n; ++i)
        if ((from[i] >> shift & mask) == threadIdx.x)
            to[atomicAdd(&starts[threadIdx.x], 1)] = from[i];
}

int main() {
    const std::vector<unsigned> keys = randomKeys<unsigned>(N);
    UPLOAD(unsigned, d_keys, keys);
    ALLOCATE(unsigned, d_spare, N);
    ALLOCATE(int, d_counts, 4);
    ALLOCATE(int, d_starts, 4);
    for (int shift = 0; (N / 2 + 2) >> shift > 0; shift += 2) {
        cudaMemset(d_counts, 0, 4 * sizeof(int));
        count<<<(N + 15) / 16, 16>>>(d_keys, d_counts, N, shift);
        afterLaunch(d_keys, N);
        scan<<<1, 1>>>(d_counts, d_starts);
        afterLaunch(d_keys, N);
        scatter<<<1, 4>>>(d_keys, d_spare, d_starts, N, shift);
        std::swap(d_keys, d_spare);
        afterLaunch(d_keys, N);
    }
    print("result", d_keys, N);
}
