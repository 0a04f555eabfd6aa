// Kogge-Stone: cells[t] becomes the sum of the cells 0 to t.
__device__ void scanInBlock(int* cells) {
    int t = threadIdx.x, threads = blockDim.x;
    for (int stride = 1; stride < threads; stride *= 2) {
        int left = t >= stride ? cells[t - stride] : 0;
        __syncthreads();
        cells[t] += left;
        __syncthreads();
    }
}

// Block r takes the prefix sums of row r. A row of `sums` has one more cell
// than a row of `counts`, for the total.
__global__ void scanRows(const int* counts, int* sums, int columns) {
    __shared__ int cells[1024];
    const int* in = counts + blockIdx.x * columns;
    int* out = sums + blockIdx.x * (columns + 1);
    int t = threadIdx.x, carried = 0;

    for (int first = 0; first < columns; first += blockDim.x) {
        //: Each block loads the counts
        int count = first + t < columns ? in[first + t] : 0;
        cells[t] = count;
        __syncthreads();

        //: For each count, write the sum
        // Leave out the thread's own count, and add the earlier stretches.
        scanInBlock(cells);
        if (first + t < columns)
            out[first + t] = carried + cells[t] - count;
        carried += cells[blockDim.x - 1];
        __syncthreads();
    }
    //: Each block writes its total
    if (t == 0)
        out[columns] = carried;
}

// A long row gets whole warps, with two cells for each thread.
int scanThreads(int columns) {
    return columns <= 32 ? columns : min(1024, divideUp(columns, 64) * 32);
}
