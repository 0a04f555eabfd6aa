// Radix sort with digits of one bit. A scan tells each key where it goes.
#include <cstdio>
#include <utility>

const int N = 16, BITS = 4;

__global__ void takeBit(const int* keys, int* bits, int bit) {
    int t = threadIdx.x;
    bits[t] = keys[t] >> bit & 1;
}

// ones[i] becomes the sum of bits[0] to bits[i].
__global__ void scanBits(const int* bits, int* ones) {
    int t = threadIdx.x;
    ones[t] = bits[t];
    __syncthreads();
    for (int stride = 1; stride < N; stride *= 2) {
        int left = t >= stride ? ones[t - stride] : 0;
        __syncthreads();
        ones[t] += left;
        __syncthreads();
    }
}

// The zeros go first, and then the ones. Both keep their order.
__global__ void split(const int* from, int* to, const int* bits, const int* ones) {
    int t = threadIdx.x, zeros = N - ones[N - 1];
    to[bits[t] ? zeros + ones[t] - 1 : t - ones[t]] = from[t];
}

int main() {
    int keys[N] = {13, 6, 3, 9, 14, 4, 11, 0, 7, 15, 1, 10, 2, 5, 12, 8};
    int *d_keys, *d_other, *d_bits, *d_ones;
    cudaMalloc(&d_keys, sizeof keys);
    cudaMalloc(&d_other, sizeof keys);
    cudaMalloc(&d_bits, sizeof keys);
    cudaMalloc(&d_ones, sizeof keys);
    cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
    for (int bit = 0; bit < BITS; ++bit) {
        takeBit<<<1, N>>>(d_keys, d_bits, bit);
        scanBits<<<1, N>>>(d_bits, d_ones);
        split<<<1, N>>>(d_keys, d_other, d_bits, d_ones);
        std::swap(d_keys, d_other);
    }
    cudaMemcpy(keys, d_keys, sizeof keys, cudaMemcpyDeviceToHost);
    for (int key : keys)
        printf("%d ", key);
    printf("\n");
}
