// Numbers the keys of one bucket in the order of the tile, and counts them.
__device__ int rankBucket(int bucket, const int* buckets, int* ranks,
                          int count) {
    int seen = 0;
    for (int i = 0; i < count; ++i)
        if (buckets[i] == bucket)
            ranks[i] = seen++;
    return seen;
}
