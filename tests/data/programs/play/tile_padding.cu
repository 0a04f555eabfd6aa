// Padding in a tile, which shares dynamic shared memory with the values.
#include "host.cuh"

__global__ void bitonicTile(int* keys, int* values, int n) {
    extern __shared__ int memory[];
    int* tile = memory;
    int* payload = memory + blockDim.x;
    const int t = threadIdx.x;
    tile[t] = t < n ? keys[t] : INT_MAX;
    payload[t] = t < n ? values[t] : -1;
    __syncthreads();
    for (int size = 2; size <= blockDim.x; size *= 2)
        for (int stride = size / 2; stride > 0; stride /= 2) {
            const int partner = t ^ stride;
            if (partner > t && (tile[t] > tile[partner]) == ((t & size) == 0)) {
                std::swap(tile[t], tile[partner]);
                std::swap(payload[t], payload[partner]);
            }
            __syncthreads();
        }
    if (t < n) {
        keys[t] = tile[t];
        values[t] = payload[t];
    }
}

int main() {
    const std::vector<int> keys = randomKeys<int>(N);
    std::vector<int> values;
    for (int i = 0; i < N; ++i)
        values.push_back(100 + i);
    int length = 1;
    while (length < N)
        length *= 2;
    UPLOAD(int, d_keys, keys);
    UPLOAD(int, d_values, values);
    bitonicTile<<<1, length, 2 * length * sizeof(int)>>>(d_keys, d_values, N);
    afterLaunch(d_keys, N);
    print("result", d_keys, N);
}
