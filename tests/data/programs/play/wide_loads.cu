// int4 loads and stores, and an insertion sort that shifts.
#include "host.cuh"

__global__ void insertionSort(int* keys, int n) {
    __shared__ __align__(16) int tile[32];
    reinterpret_cast<int4*>(tile)[threadIdx.x] = reinterpret_cast<int4*>(keys)[threadIdx.x];
    __syncthreads();
    for (int i = 1; i < n && threadIdx.x == 0; ++i) {
        const int key = tile[i];
        int j = i;
        for (; j > 0 && tile[j - 1] > key; --j)
            tile[j] = tile[j - 1];
        tile[j] = key;
    }
    __syncthreads();
    reinterpret_cast<int4*>(keys)[threadIdx.x] = reinterpret_cast<int4*>(tile)[threadIdx.x];
}

int main() {
    const std::vector<int> keys = randomKeys<int>(24);
    UPLOAD(int, d_keys, keys);
    insertionSort<<<1, 6>>>(d_keys, 24);
    afterLaunch(d_keys, 24);
    print("result", d_keys, 24);
}
