// A merge sort of structs, whose key is not their first member.
#include "host.cuh"

struct Item {
    int id;
    int key;
    float weight;
};

std::ostream& operator<<(std::ostream& out, const Item& item) {
    return out << item.key;
}

__global__ void mergeRuns(const Item* from, Item* to, int n, int width) {
    const int begin = 2 * width * (blockIdx.x * blockDim.x + threadIdx.x);
    const int middle = min(begin + width, n), end = min(begin + 2 * width, n);
    for (int out = begin, i = begin, j = middle; out < end; ++out)
        if (j >= end || (i < middle && from[i].key <= from[j].key))
            to[out] = from[i++];
        else
            to[out] = from[j++];
}

int main() {
    std::vector<Item> items;
    for (const int key : randomKeys<int>(N))
        items.push_back({100 + (int)items.size(), key, 0.5f});
    UPLOAD(Item, d_items, items);
    ALLOCATE(Item, d_spare, N);
    for (int width = 1; width < N; width *= 2) {
        mergeRuns<<<N / 32 + 1, 16>>>(d_items, d_spare, N, width);
        std::swap(d_items, d_spare);
        afterLaunch(d_items, N);
    }
    print("result", d_items, N);
}
