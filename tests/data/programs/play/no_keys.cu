// No sort: the sums of a matrix's rows, by shuffles. EXTRA makes it read past the end.
#include "host.cuh"

#ifndef EXTRA
#define EXTRA 0
#endif

__global__ void sumRows(const float* matrix, float* sums) {
    __shared__ float squares[4][8];
    const int x = threadIdx.x, y = threadIdx.y;
    squares[y][x] = matrix[8 * y + x + EXTRA] * matrix[8 * y + x];
    __syncthreads();
    float sum = squares[y][7 - x];
    for (int stride = 4; stride > 0; stride /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, stride);
    if (x == 0)
        sums[y] = sum;
}

int main() {
    std::vector<float> matrix;
    for (int i = 0; i < 32; ++i)
        matrix.push_back(i * 0.5f - 3);
    UPLOAD(float, d_matrix, matrix);
    ALLOCATE(float, d_sums, 4);
    sumRows<<<1, dim3(8, 4)>>>(d_matrix, d_sums);
    print("sums", d_sums, 4);
}
