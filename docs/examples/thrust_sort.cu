// Sorts the integers on its standard input. With -DCOMPARATOR, Thrust cannot use its radix sort, and merges.
//
//   nvcc -O2 -arch=native thrust_sort.cu -o thrust_sort
//   sortscope record -o thrust.sortscope -- ./thrust_sort < keys.txt

#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <iostream>
#include <iterator>
#include <vector>

struct Before {
    __device__ bool operator()(int a, int b) const { return a < b; }
};

int main() {
    const std::vector<int> input(std::istream_iterator<int>(std::cin), {});
    thrust::device_vector<int> keys = input;
#ifdef COMPARATOR
    thrust::sort(keys.begin(), keys.end(), Before());
#else
    thrust::sort(keys.begin(), keys.end());
#endif
    std::cout << (thrust::is_sorted(keys.begin(), keys.end()) ? "sorted" : "not sorted") << '\n';
}
