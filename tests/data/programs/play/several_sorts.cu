// Three sorts of different sizes.
#include "host.cuh"

__global__ void oddEven(int* keys, int n, int phase) {
    const int i = 2 * threadIdx.x + phase % 2;
    if (i + 1 < n && keys[i] > keys[i + 1])
        std::swap(keys[i], keys[i + 1]);
}

int main() {
    for (const int n : {6, 9, 12}) {
        const std::vector<int> keys = randomKeys<int>(n);
        UPLOAD(int, d_keys, keys);
        for (int phase = 0; phase < n; ++phase)
            oddEven<<<1, 8>>>(d_keys, n, phase);
        print("result", d_keys, n);
        cudaFree(d_keys);
    }
}
