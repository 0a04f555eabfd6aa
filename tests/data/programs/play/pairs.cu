// Keys and values in two arrays, and a two-dimensional launch.
#include "host.cuh"

__global__ void oddEven(int* keys, float* values, int n, int phase) {
    const int block = blockIdx.y * gridDim.x + blockIdx.x;
    const int i = 2 * ((block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) + phase % 2;
    if (i + 1 < n && keys[i] > keys[i + 1]) {
        const int key = keys[i];
        const float value = values[i];
        keys[i] = keys[i + 1];
        values[i] = values[i + 1];
        keys[i + 1] = key;
        values[i + 1] = value;
    }
}

int main() {
    const std::vector<int> keys = randomKeys<int>(N);
    std::vector<float> values;
    for (int i = 0; i < N; ++i)
        values.push_back(i - 2.5f);
    UPLOAD(int, d_keys, keys);
    UPLOAD(float, d_values, values);
    for (int phase = 0; phase < N; ++phase) {
        oddEven<<<dim3(N / 32 + 1, 2), dim3(4, 2)>>>(d_keys, d_values, N, phase);
        afterLaunch(d_keys, N);
    }
    print("result", d_keys, N);
    print("values", d_values, N);
}
