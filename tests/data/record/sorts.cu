// Programs for `sortscope record` to watch: sorts CASE TYPE N. Each prints its keys before and after the sort.

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <random>
#include <string>
#include <vector>

struct Before {
    template <class Key>
    __device__ bool operator()(Key a, Key b) const {
        return a < b;
    }
};

struct ByLastDigit {
    __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

struct Pair {
    int value;
    float key;
    __device__ bool operator<(const Pair& other) const { return key < other.key; }
};

__global__ void layer(int* keys, int n, int phase) {
    const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + phase % 2;
    if (i + 1 < n && keys[i] > keys[i + 1]) {
        const int first = keys[i];
        keys[i] = keys[i + 1];
        keys[i + 1] = first;
    }
}

__global__ void losingSort(int* keys, int n, int phase) {
    const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + phase % 2;
    if (i + 1 < n && keys[i] > keys[i + 1]) {
        const int first = keys[i];
        keys[i] = keys[i + 1];
        keys[i + 1] = phase == 3 ? keys[i] : first;
    }
}

// It counts ranks in a code in which floats order as unsigned integers, and only the last launch decodes.
__global__ void splitByBit(const unsigned* from, unsigned* to, int n, int bit) {
    const auto code = [&](int i) { return bit > 0 ? from[i] : from[i] ^ (from[i] >> 31 ? ~0U : 1U << 31); };
    const int own = threadIdx.x;
    int place = 0;
    for (int i = 0; i < n; ++i)
        place += (code(i) >> bit & 255) * n + i < (code(own) >> bit & 255) * n + own;
    to[place] = bit < 24 ? code(own) : code(own) ^ (code(own) >> 31 ? 1U << 31 : ~0U);
}

__global__ void scatterNumbers(int* keys, int n) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        keys[i] = (i * 2654435761U ^ i * i * 40503U) % 1000;
}

__global__ void awaitHost(volatile int* flag) {
    while (*flag == 0) {
    }
}

template <class Key>
std::vector<Key> randomKeys(int n, int seed = 1) {
    std::mt19937_64 dice(seed);
    std::vector<Key> keys(n);
    for (Key& key : keys)
        key = std::is_floating_point_v<Key> ? static_cast<Key>(static_cast<int>(dice() % 200001) - 100000) / 8
                                            : static_cast<Key>(dice());
    return keys;
}

template <class Key>
void print(const Key* keys, std::size_t n) {
    std::vector<Key> copy(std::min<std::size_t>(n, 100000));
    cudaMemcpy(copy.data(), keys, (n > copy.size() ? 0 : n) * sizeof(Key), cudaMemcpyDefault);
    std::cout.precision(10);
    for (std::size_t i = 0; i < n && n == copy.size(); ++i)
        std::cout << +copy[i] << ' ';
    std::cout << std::endl;
}

template <class Key, class Sort>
void sortOnDevice(const std::vector<Key>& input, Sort sort) {
    thrust::device_vector<Key> keys(input.begin(), input.end());
    print(input.data(), input.size());
    sort(keys);
    print(keys.data().get(), keys.size());
}

template <class Key>
void radixSort(int n, int seed = 1) {
    sortOnDevice(randomKeys<Key>(n, seed), [](auto& keys) { thrust::sort(keys.begin(), keys.end()); });
}

void layers(int* keys, int n, int first, int end, cudaStream_t stream = nullptr) {
    for (int phase = first; phase < end; ++phase)
        layer<<<1, n / 2, 0, stream>>>(keys, n, phase);
}

void layersInGraph(int* keys, int n, int first, int end) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    layers(keys, n, first, end, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph);
    cudaGraphLaunch(ready, stream);
    cudaStreamSynchronize(stream);
}

int ownKernels(const std::string& name, int n) {
    std::vector<int> input = randomKeys<int>(n);
    for (int& key : input)
        key %= 100;
    int* keys = nullptr;
    if (name == "managed") {
        cudaMallocManaged(&keys, n * sizeof(int));
        std::memcpy(keys, input.data(), n * sizeof(int));
    } else {
        name == "async" ? cudaMallocAsync(&keys, n * sizeof(int), nullptr) : cudaMalloc(&keys, n * sizeof(int));
        cudaMemcpy(keys, input.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    }
    print(input.data(), n);
    for (int phase = 0; phase < n && name == "lost"; ++phase)
        losingSort<<<1, n / 2>>>(keys, n, phase);
    layers(keys, n, 0, name == "lost" ? 0 : 4);
    if (name == "crash" || name == "interrupt")
        std::raise(name == "crash" ? SIGSEGV : SIGINT);
    if (name == "fault")
        layers(nullptr, n, 4, 5);
    if (name == "graph")
        layersInGraph(keys, n, 4, 8);
    if (name == "wait") {
        int* flag = nullptr;
        cudaMallocHost(&flag, sizeof(int));
        *flag = 0;
        awaitHost<<<1, 1>>>(flag);
        *flag = 1;
    }
    layers(keys, n, name == "lost" ? n : name == "graph" ? 8 : 4, n);
    if (cudaDeviceSynchronize() != cudaSuccess)
        return 7;
    print(keys, n);
    return 0;
}

int main(int /*count*/, char** arguments) {
    const std::string name = arguments[1];
    const std::string type = arguments[2];
    const int n = std::stoi(arguments[3]);
    if (name == "radix") {
        type == "int8"      ? radixSort<std::int8_t>(n)
        : type == "uint8"   ? radixSort<std::uint8_t>(n)
        : type == "int16"   ? radixSort<std::int16_t>(n)
        : type == "uint16"  ? radixSort<std::uint16_t>(n)
        : type == "int32"   ? radixSort<std::int32_t>(n)
        : type == "uint32"  ? radixSort<std::uint32_t>(n)
        : type == "int64"   ? radixSort<std::int64_t>(n)
        : type == "uint64"  ? radixSort<std::uint64_t>(n)
        : type == "float32" ? radixSort<float>(n)
                            : radixSort<double>(n);
    } else if (name == "merge") {
        sortOnDevice(randomKeys<int>(n), [](auto& keys) { thrust::sort(keys.begin(), keys.end(), Before()); });
    } else if (name == "descending") {
        sortOnDevice(randomKeys<float>(n),
                     [](auto& keys) { thrust::sort(keys.begin(), keys.end(), thrust::greater<float>()); });
    } else if (name == "digit") {
        sortOnDevice(randomKeys<int>(n), [](auto& keys) { thrust::sort(keys.begin(), keys.end(), ByLastDigit()); });
    } else if (name == "by-key") {
        thrust::device_vector<int> values(n);
        thrust::sequence(values.begin(), values.end());
        sortOnDevice(randomKeys<float>(n),
                     [&](auto& keys) { thrust::sort_by_key(keys.begin(), keys.end(), values.begin()); });
    } else if (name == "pairs") {
        thrust::host_vector<Pair> input;
        const std::vector<float> keys = randomKeys<float>(n);
        for (const float key : keys)
            input.push_back({static_cast<int>(input.size()), key});
        print(keys.data(), n);
        thrust::device_vector<Pair> pairs = input;
        thrust::sort(pairs.begin(), pairs.end());
        for (const Pair& pair : thrust::host_vector<Pair>(pairs))
            std::cout << pair.key << ' ';
        std::cout << std::endl;
    } else if (name == "made") {
        thrust::device_vector<int> keys(n);
        scatterNumbers<<<n / 256 + 1, 256>>>(keys.data().get(), n);
        print(keys.data().get(), n);
        thrust::sort(keys.begin(), keys.end());
        print(keys.data().get(), n);
        return thrust::reduce(keys.begin(), keys.end()) == 0;
    } else if (name == "coded") {
        thrust::device_vector<unsigned> other(n);
        sortOnDevice(randomKeys<float>(n), [&](auto& keys) {
            unsigned* buffers[] = {reinterpret_cast<unsigned*>(keys.data().get()), other.data().get()};
            for (int digit = 0; digit < 4; ++digit)
                splitByBit<<<1, n>>>(buffers[digit % 2], buffers[1 - digit % 2], n, 8 * digit);
        });
    } else if (name == "two") {
        radixSort<std::int16_t>(n / 2);
        cudaDeviceReset();
        radixSort<double>(n, 2);
    } else if (name == "no-sort") {
        thrust::device_vector<int> keys(n);
        scatterNumbers<<<n / 256 + 1, 256>>>(keys.data().get(), n);
        std::cout << thrust::reduce(keys.begin(), keys.end()) << std::endl;
    } else if (name == "no-launch") {
        return cudaFree(nullptr);
    } else {
        return ownKernels(name, n);
    }
}
