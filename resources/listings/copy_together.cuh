// The block copies keys. Neighbouring threads take neighbouring cells.
__device__ void copyTogether(Key* to, const Key* from, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        to[i] = from[i];
}
