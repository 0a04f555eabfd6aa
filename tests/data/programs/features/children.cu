// A quicksort whose kernels launch each other, and a tail launch that runs after all of them.
#include <cstdio>

__global__ void quicksort(long long* keys, int left, int right) {
    const long long pivot = keys[(left + right) / 2];
    int i = left, j = right;
    while (i <= j) {
        while (keys[i] < pivot)
            ++i;
        while (keys[j] > pivot)
            --j;
        if (i <= j) {
            const long long held = keys[i];
            keys[i++] = keys[j];
            keys[j--] = held;
        }
    }
    if (left < j)
        quicksort<<<1, 1, 0, cudaStreamFireAndForget>>>(keys, left, j);
    if (i < right) {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        quicksort<<<1, 1, 0, stream>>>(keys, i, right);
        cudaStreamDestroy(stream);
    }
}

__global__ void show(const long long* keys, int n) {
    for (int i = 0; i < n; ++i)
        printf("%lld ", keys[i]);
    printf("\n");
}

__global__ void sortAndShow(long long* keys, int n) {
    show<<<1, 1, 0, cudaStreamTailLaunch>>>(keys, n);
    quicksort<<<1, 1>>>(keys, 0, n - 1);
}

int main() {
    const int n = 27;
    long long keys[n];
    for (int i = 0; i < n; ++i)
        keys[i] = (i * 37 % 23 - 11) * 10000000000LL;
    long long* d_keys;
    cudaMalloc(&d_keys, sizeof keys);
    cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
    sortAndShow<<<1, 1>>>(d_keys, n);
    cudaDeviceSynchronize();
}
