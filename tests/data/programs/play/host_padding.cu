// The host pads the keys, and the comparators are min() and max().
#include "host.cuh"

__global__ void bitonicLayer(int* keys, int length, int size, int stride) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ stride;
    if (i >= length || partner < i)
        return;
    const int a = keys[i], b = keys[partner];
    const bool up = (i & size) == 0;
    keys[i] = up ? min(a, b) : max(a, b);
    keys[partner] = up ? max(a, b) : min(a, b);
}

int main() {
    std::vector<int> keys = randomKeys<int>(N);
    int length = 1;
    while (length < N)
        length *= 2;
    keys.resize(length, INT_MAX);
    UPLOAD(int, d_keys, keys);
    for (int size = 2; size <= length; size *= 2)
        for (int stride = size / 2; stride > 0; stride /= 2) {
            bitonicLayer<<<(length + 255) / 256, min(length, 256)>>>(d_keys, length, size, stride);
            afterLaunch(d_keys, length);
        }
    print("result", d_keys, N);
}
