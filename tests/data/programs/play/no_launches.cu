// Nothing is launched.
#include "host.cuh"

int main() {
    const std::vector<int> keys = randomKeys<int>(N);
    UPLOAD(int, d_keys, keys);
    print("result", d_keys, N);
}
