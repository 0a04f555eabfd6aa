// Atomics, and the ways in which blocks hand data over through a fence and a flag.
#include <cstdio>

struct Totals {
    int sum, least, greatest;
    unsigned bits, wrapped;
    unsigned long long wide;
    float real;
};

__device__ Totals totals = {0, 1000, -1000};
__device__ int lock, guarded;
__device__ unsigned ticket;
__device__ int partial[8], grandTotal;
__device__ volatile int ready[8];
__device__ int prefix[8];
__device__ volatile unsigned long long packed[8];

__global__ void tally() {
    __shared__ int bins[4];
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x < 4)
        bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[t % 4], t);
    atomicMin(&totals.least, 50 - t);
    atomicMax(&totals.greatest, t % 77);
    atomicXor(&totals.bits, t * t);
    atomicInc(&totals.wrapped, 9);
    atomicAdd(&totals.wide, 1ULL << 33);
    atomicAdd(&totals.real, 0.5f);
    __syncthreads();
    if (threadIdx.x == 0)
        atomicSub(&totals.sum, bins[1]);
}

__global__ void underLock() {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
    guarded = guarded + threadIdx.x;
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void lastBlockAdds() {
    __shared__ bool isLast;
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = blockIdx.x * blockIdx.x;
        __threadfence();
        isLast = atomicInc(&ticket, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast && threadIdx.x < gridDim.x)
        atomicAdd(&grandTotal, partial[threadIdx.x]);
    if (isLast && threadIdx.x == 0)
        ticket = 0;
}

// Each block waits for the one after it, which starts later.
__global__ void chain() {
    if (threadIdx.x > 0)
        return;
    const int b = blockIdx.x;
    int spins = 0;
    while (b + 1 < gridDim.x && !ready[b + 1])
        ++spins;
    __threadfence();
    prefix[b] = b + (b + 1 < gridDim.x ? prefix[b + 1] : 0);
    __threadfence();
    ready[b] = 1 + (spins < 0);
}

// The flag and the value are one word, so no fence is needed.
__global__ void lookBack() {
    unsigned long long before = 1;
    if (blockIdx.x > 0)
        do
            before = packed[blockIdx.x - 1];
        while (before == 0);
    if (threadIdx.x == 0)
        packed[blockIdx.x] = before * 3;
}

int main() {
    tally<<<3, 50>>>();
    underLock<<<3, 40>>>();
    lastBlockAdds<<<8, 32>>>();
    chain<<<8, 1024>>>();
    lookBack<<<8, 4>>>();
    Totals got;
    int numbers[3];
    unsigned long long last;
    cudaMemcpyFromSymbol(&got, totals, sizeof got);
    cudaMemcpyFromSymbol(&numbers[0], guarded, sizeof(int));
    cudaMemcpyFromSymbol(&numbers[1], grandTotal, sizeof(int));
    cudaMemcpyFromSymbol(&numbers[2], prefix, sizeof(int));
    cudaMemcpyFromSymbol(&last, packed, sizeof last, 7 * sizeof last);
    printf("%d %d %d %x %u %llu %g\n", got.sum, got.least, got.greatest, got.bits, got.wrapped, got.wide, got.real);
    printf("%d %d %d %llu\n", numbers[0], numbers[1], numbers[2], last);
}
