// The Brent-Kung scan: cell i becomes the sum of the cells 0 to i.
#include <cstdio>

const int N = 16;

__global__ void brentKung(int* ones) {
    int t = threadIdx.x;
    // Add up pairs, then pairs of pairs, and so on.
    for (int stride = 1; stride < N; stride *= 2) {
        int i = (t + 1) * 2 * stride - 1;
        if (i < N)
            ones[i] += ones[i - stride];
        __syncthreads();
    }
    // Hand the sums down to the cells between them.
    for (int stride = N / 4; stride > 0; stride /= 2) {
        int i = (t + 1) * 2 * stride - 1;
        if (i + stride < N)
            ones[i + stride] += ones[i];
        __syncthreads();
    }
}

int main() {
    // The last bits of the keys in radix_split.cu.
    int bits[N] = {1, 0, 1, 1, 0, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0, 0};
    int* d_ones;
    cudaMalloc(&d_ones, sizeof bits);
    cudaMemcpy(d_ones, bits, sizeof bits, cudaMemcpyHostToDevice);
    brentKung<<<1, N / 2>>>(d_ones);
    cudaMemcpy(bits, d_ones, sizeof bits, cudaMemcpyDeviceToHost);
    for (int sum : bits)
        printf("%d ", sum);
    printf("\n");
}
