// std::swap in a device helper. KEY is the type, and BEFORE the order.
#include "host.cuh"

#ifndef KEY
#define KEY int
#define SCALE 1
#define BEFORE <
#endif

__device__ void order(KEY& a, KEY& b) {
    if (b BEFORE a)
        std::swap(a, b);
}

__global__ void oddEven(KEY* keys, int n, int phase) {
    const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + phase % 2;
    if (i + 1 < n)
        order(keys[i], keys[i + 1]);
}

int main() {
    std::vector<KEY> keys = randomKeys<KEY>(N);
    for (KEY& key : keys)
        key = (key - 3) * SCALE;
    UPLOAD(KEY, d_keys, keys);
    for (int phase = 0; phase < N; ++phase) {
        oddEven<<<N / 16 + 1, 8>>>(d_keys, N, phase);
        afterLaunch(d_keys, N);
    }
    print("result", d_keys, N);
}
