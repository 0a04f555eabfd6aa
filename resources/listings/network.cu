// A fixed sorting network for @wires@ wires, with one launch for each layer.
#include "start.cuh"

#include "host.cuh"

#include "comparator.cuh"

// The two wires of each comparator, layer by layer.
__constant__ int COMPARATORS[][2] = {
    @comparators@
};
const int LAYERS = @layers@;
const int LAYER_SIZES[] = {
    @layer-sizes@
};

// The layer's comparators begin at `first`, one to a thread.
__global__ void networkLayer(Key* keys, int n, int first) {
    int i = COMPARATORS[first + threadIdx.x][0];
    int j = COMPARATORS[first + threadIdx.x][1];

    //: Run the layer's comparators
    // Skip a comparator that reaches past the last key.
    if (i < n && j < n)
        compareExchange(keys, i, j);
}

void sortKeys(Key* keys, int n) {
    if (n < 2)
        return;
    Key* d_keys;
    check(cudaMalloc(&d_keys, n * sizeof(Key)));
    copyToDevice(d_keys, keys, n);

    int first = 0;
    for (int layer = 0; layer < LAYERS; ++layer) {
        networkLayer<<<1, LAYER_SIZES[layer]>>>(d_keys, n, first);
        first += LAYER_SIZES[layer];
    }

    copyToHost(keys, d_keys, n);
    cudaFree(d_keys);
}
