#include "order.cuh"

// One comparator: the key that sorts first goes to index i, the other to j.
__device__ void compareExchange(Key* keys, int i, int j) {
    Key a = keys[i], b = keys[j];
    if (before(b, a)) {
        keys[i] = b;
        keys[j] = a;
    }
}
