// The Kogge-Stone scan: cell i becomes the sum of the cells 0 to i.
#include <cstdio>

const int N = 16;

__global__ void koggeStone(int* ones) {
    int t = threadIdx.x;
    for (int stride = 1; stride < N; stride *= 2) {
        int sum = 0;
        if (t >= stride)
            sum = ones[t - stride] + ones[t];
        __syncthreads(); // All have read, so all may write.
        if (t >= stride)
            ones[t] = sum;
        __syncthreads();
    }
}

int main() {
    // The last bits of the keys in radix_split.cu.
    int bits[N] = {1, 0, 1, 1, 0, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0, 0};
    int* d_ones;
    cudaMalloc(&d_ones, sizeof bits);
    cudaMemcpy(d_ones, bits, sizeof bits, cudaMemcpyHostToDevice);
    koggeStone<<<1, N>>>(d_ones);
    cudaMemcpy(bits, d_ones, sizeof bits, cudaMemcpyDeviceToHost);
    for (int sum : bits)
        printf("%d ", sum);
    printf("\n");
}
