// Two inclusive scans of the same numbers.
const int N = 16;
__global__ void koggeStone(const int* in, int* out) {
    __shared__ int sums[N];
    int t = threadIdx.x;
    sums[t] = in[t];
    for (int stride = 1; stride < N; stride *= 2) {
        __syncthreads();
        int sum = t >= stride ? sums[t] + sums[t - stride] : 0;
        __syncthreads();
        if (t >= stride)
            sums[t] = sum;
    }
    out[t] = sums[t];
}
__global__ void brentKung(const int* in, int* out) {
    __shared__ int sums[N];
    int t = threadIdx.x;
    sums[t] = in[t];
    sums[t + N / 2] = in[t + N / 2];
    for (int stride = 1; stride < N; stride *= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * stride - 1;
        if (i < N)
            sums[i] += sums[i - stride];
    }
    for (int stride = N / 4; stride > 0; stride /= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * stride - 1;
        if (i + stride < N)
            sums[i + stride] += sums[i];
    }
    __syncthreads();
    out[t] = sums[t];
    out[t + N / 2] = sums[t + N / 2];
}
int main() {
    int h[N] = {3, 1, 7, 0, 4, 1, 6, 3, 2, 2, 5, 1, 0, 4, 3, 1}, *in, *out;
    cudaMalloc(&in, sizeof h);
    cudaMalloc(&out, sizeof h);
    cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
    koggeStone<<<1, N>>>(in, out);
    brentKung<<<1, N / 2>>>(in, out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
}
