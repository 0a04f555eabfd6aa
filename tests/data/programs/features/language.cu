// Templates, macros, classes and every kind of memory, in launches of one to three dimensions.
#include "cuda_runtime.h"
#include "device_launch_parameters.h"

#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

using namespace std;

// clang-format off
#define SHAPE(grid, block) <<< grid, block >>>
#define LAUNCH(kernel, ...) kernel<<<1, 8>>>(__VA_ARGS__)
// clang-format on

__constant__ int weights[4];
__device__ int table[2][3] = {{1, 2, 3}, {4, 5, 6}};
__managed__ int shared = 7;
constexpr int offset = 1000;

struct Wide {
    int numbers[12];
    char tag;
};

struct Buffer {
    explicit Buffer(int size) : size(size), owns(true) { cudaMalloc(&cells, size * sizeof(int)); }
    Buffer(const Buffer& other) : cells(other.cells), size(other.size), owns(false) {}
    ~Buffer() {
        if (owns)
            cudaFree(cells);
    }
    __device__ int& operator[](int index) { return cells[index]; }

    int* cells;
    int size;
    bool owns;
};

struct Shape {
    __device__ virtual int area() const = 0;
};

struct Square : Shape {
    __device__ explicit Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
    int side;
};

__host__ __device__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ int sumOf(Wide wide) {
    wide.numbers[0] += wide.tag;
    return wide.numbers[0] + wide.numbers[11];
}

__global__ void index3(int* out) {
    const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    const dim3 sides = blockDim;
    out[block * sides.x * sides.y * sides.z + thread] = blockIdx.z * 100 + blockIdx.y * 10 + threadIdx.z + threadIdx.x;
}

template <class T, int Size>
__global__ void __launch_bounds__(64) reverse(T* __restrict__ cells) {
    static __shared__ T tile[Size];
    tile[threadIdx.x] = cells[threadIdx.x];
    __syncthreads();
    cells[threadIdx.x] = tile[Size - 1 - threadIdx.x];
}

__global__ void twoArrays(int* out) {
    extern __shared__ __align__(8) char bytes[];
    double* reals = reinterpret_cast<double*>(bytes);
    short* shorts = reinterpret_cast<short*>(reals + blockDim.x);
    reals[threadIdx.x] = 1.5 * threadIdx.x;
    shorts[threadIdx.x] = weights[threadIdx.x % 4];
    __syncthreads();
    out[threadIdx.x] = 2 * reals[7 - threadIdx.x] + shorts[threadIdx.x ^ 1] + table[threadIdx.x % 2][2] + shared;
}

__global__ void objects(Buffer buffer, Wide wide, const Wide* stored, int2 pair) {
    const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
    int* own = new int[3];
    own[2] = primes[threadIdx.x];
    Square square(own[2]);
    const Shape* shape = &square;
    buffer[threadIdx.x] = shape->area() + sumOf(wide) + sumOf(*stored) + fibonacci(threadIdx.x) + pair.y + offset;
    delete[] own;
}

template <class Function>
__global__ void apply(int* cells, Function function) {
    cells[threadIdx.x] = function(cells[threadIdx.x]);
}

__global__ void vectors(int* cells) {
    int4 four = reinterpret_cast<int4*>(cells)[threadIdx.x];
    reinterpret_cast<int4*>(cells)[threadIdx.x] = make_int4(four.w, four.z, four.y, four.x);
}

__global__ void speak(const int* cells) {
    printf("the kernel says %d and \"<<<%s>>>\"\n", cells[0], "text");
}

void show(const string& name, const int* cells, int count) {
    vector<int> copy(count);
    cudaMemcpy(copy.data(), cells, count * sizeof(int), cudaMemcpyDeviceToHost);
    cout << name << ':';
    for (const int cell : copy)
        cout << ' ' << cell;
    cout << endl;
}

int main() {
    Buffer buffer(48);
    index3<<<dim3(1, 2, 2), dim3(3, 2, 2)>>>(buffer.cells);
    show("index3", buffer.cells, 48);
    reverse<int, 8><<<1, max(8, 2)>>>(buffer.cells + 4);
    show("reverse", buffer.cells, 12);

    const int hostWeights[] = {10, 20, 30, 40};
    cudaMemcpyToSymbol(weights, hostWeights, sizeof hostWeights);
    shared += 100;
    twoArrays<<<1, 8, 8 * (sizeof(double) + sizeof(short))>>>(buffer.cells);
    show("twoArrays", buffer.cells, 8);

    Wide wide = {{1}, 'a'};
    wide.numbers[11] = fibonacci(9);
    Wide* stored;
    cudaMalloc(reinterpret_cast<void**>(&stored), sizeof wide);
    cudaMemcpy(stored, &wide, sizeof wide, cudaMemcpyHostToDevice);
    LAUNCH(objects, buffer, wide, stored, make_int2(1, 2));
    show("objects", buffer.cells, 8);

    const int factor = 3;
    apply<<<1, 8>>>(buffer.cells, [=] __device__(int value) { return factor * value; });
    vectors SHAPE(1, 2)(buffer.cells);
    show("vectors", buffer.cells, 8);

    speak<<<1, 1>>>(buffer.cells);
    cout << "the host speaks first" << endl;
    cudaDeviceSynchronize();
    try {
        throw runtime_error(cudaGetErrorString(cudaGetLastError()));
    } catch (const exception& error) {
        cout << error.what() << endl;
    }
}
