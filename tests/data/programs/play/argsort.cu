// The keys stay, and their indices are sorted.
#include "host.cuh"

__global__ void oddEven(const int* keys, int* order, int n, int phase) {
    const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + phase % 2;
    if (i + 1 >= n)
        return;
    const int a = order[i], b = order[i + 1];
    if (keys[a] > keys[b]) {
        order[i] = b;
        order[i + 1] = a;
    }
}

int main() {
    std::vector<int> keys = randomKeys<int>(N);
    for (int& key : keys)
        key *= 50;
    std::vector<int> order;
    for (int i = 0; i < N; ++i)
        order.push_back(i);
    UPLOAD(int, d_keys, keys);
    UPLOAD(int, d_order, order);
    for (int phase = 0; phase < N; ++phase) {
        oddEven<<<N / 32 + 1, 16>>>(d_keys, d_order, N, phase);
        afterLaunch(d_order, N);
    }
    print("result", d_order, N);
}
