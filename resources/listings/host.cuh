__host__ __device__ int divideUp(int a, int b) { return (a + b - 1) / b; }

// A grid of at least `count` threads, with up to `most` in a block.
int blocksFor(int count, int most = 256) {
    return max(1, divideUp(count, most));
}
int threadsFor(int count, int most = 256) {
    return max(1, min(count, most));
}

void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

template <class T> void copyToDevice(T* to, const T* from, int count) {
    check(cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyHostToDevice));
}

template <class T> void copyToHost(T* to, const T* from, int count) {
    check(cudaGetLastError()); // Did a launch fail?
    check(cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyDeviceToHost));
}
