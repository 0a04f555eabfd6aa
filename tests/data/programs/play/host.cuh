// What the programs here share. With -D EVERY_PASS they print the keys after each launch, and else only at the end.
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <utility>
#include <vector>

#ifndef N
#define N 27
#endif

#define ALLOCATE(Type, name, n)                                                                                        \
    Type* name;                                                                                                        \
    cudaMalloc(&name, (n) * sizeof(Type))
#define UPLOAD(Type, name, host)                                                                                       \
    ALLOCATE(Type, name, host.size());                                                                                 \
    cudaMemcpy(name, host.data(), host.size() * sizeof(Type), cudaMemcpyHostToDevice)

template <class Key>
std::vector<Key> randomKeys(int n) {
    std::vector<Key> keys(n);
    for (Key& key : keys)
        key = rand() % (n / 2 + 3);
    return keys;
}

template <class Key>
void print(const char* label, const Key* device, int n) {
    std::vector<Key> keys(n);
    cudaMemcpy(keys.data(), device, n * sizeof(Key), cudaMemcpyDeviceToHost);
    std::cout << label;
    for (const Key& key : keys)
        std::cout << ' ' << key;
    std::cout << '\n';
}

template <class Key>
void afterLaunch(const Key* device, int n) {
#ifdef EVERY_PASS
    print("row", device, n);
#endif
}
