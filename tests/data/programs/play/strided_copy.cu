// Eight threads read every third number of a long array.
__global__ void copyStrided(const int* in, int* out) {
    out[threadIdx.x] = in[3 * threadIdx.x];
}

int main() {
    int numbers[512], *in, *out;
    for (int i = 0; i < 512; ++i)
        numbers[i] = 1000 + i;
    cudaMalloc(&in, sizeof numbers);
    cudaMalloc(&out, 8 * sizeof(int));
    cudaMemcpy(in, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    copyStrided<<<1, 8>>>(in, out);
}
