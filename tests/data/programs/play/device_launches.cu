// A quicksort whose kernels launch kernels.
#include "host.cuh"

__global__ void selectionSort(int* keys, int begin, int end) {
    for (int i = begin; i + 1 < end; ++i) {
        int least = i;
        for (int j = i + 1; j < end; ++j)
            if (keys[j] < keys[least])
                least = j;
        if (least != i)
            std::swap(keys[i], keys[least]);
    }
}

__global__ void quicksort(int* keys, int begin, int end) {
    const int pivot = keys[end - 1];
    int cut = begin;
    for (int i = begin; i + 1 < end; ++i)
        if (keys[i] < pivot)
            std::swap(keys[i], keys[cut++]);
    std::swap(keys[cut], keys[end - 1]);
    const int bounds[2][2] = {{begin, cut}, {cut + 1, end}};
    for (const auto& part : bounds)
        if (part[1] - part[0] > 4)
            quicksort<<<1, 1>>>(keys, part[0], part[1]);
        else if (part[1] - part[0] > 1)
            selectionSort<<<1, 1>>>(keys, part[0], part[1]);
}

int main() {
    const std::vector<int> keys = randomKeys<int>(N);
    UPLOAD(int, d_keys, keys);
    quicksort<<<1, 1>>>(d_keys, 0, N);
    print("result", d_keys, N);
}
