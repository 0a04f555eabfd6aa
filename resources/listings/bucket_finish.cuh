// A bucket in shared memory. Its range of keys is cut into equal bins.
__shared__ Key bucketKeys[LONGEST];
__shared__ short byBin[LONGEST]; // the keys' indices, bin by bin
__shared__ int binEnds[BINS];
__shared__ Bits least, greatest;

__device__ int binOf(Key key) {
    int spare = widthOf(greatest - least) - widthOf(BINS - 1);
    return (codeOf(key) - least) >> max(spare, 0);
}

__device__ void findRange(int count) {
    int t = threadIdx.x;
    if (t == 0)
        least = greatest = codeOf(bucketKeys[0]);
    for (int bin = t; bin < BINS; bin += blockDim.x)
        binEnds[bin] = 0;
    __syncthreads();

    for (int i = t; i < count; i += blockDim.x) {
        atomicMin(&least, codeOf(bucketKeys[i]));
        atomicMax(&greatest, codeOf(bucketKeys[i]));
    }
    __syncthreads();
}

__device__ void groupByBin(int count) {
    int t = threadIdx.x;

    //: Count the keys into bins
    for (int i = t; i < count; i += blockDim.x)
        atomicAdd(&binEnds[binOf(bucketKeys[i])], 1);
    __syncthreads();

    //: Scan the counts
    for (int bin = 0, start = 0; t == 0 && bin < BINS; ++bin) {
        int keys = binEnds[bin];
        binEnds[bin] = start;
        start += keys;
    }
    __syncthreads();

    //: Group the keys by bin
    // The atomics give a bin's places away in any order.
    for (int i = t; i < count; i += blockDim.x)
        byBin[atomicAdd(&binEnds[binOf(bucketKeys[i])], 1)] = i;
    __syncthreads();
}

#ifdef gathers
// Each block sorts one bucket, if that fits. Pieces are gathered `from` there.
__global__ void finishBuckets(Key* keys, const Bucket* buckets,
                              const Key* from = NULL, Pieces pieces = {}) {
#else
// Each block sorts one bucket, if that fits.
__global__ void finishBuckets(Key* keys, const Bucket* buckets) {
#endif
    Bucket bucket = buckets[blockIdx.x];
    int count = bucket.end - bucket.begin;
    if (count == 0 || count > LONGEST)
        return;

    //: Clear the marks
    //: Look up the pieces
    //: Load the bucket into registers
    for (int i = threadIdx.x; i < count; i += blockDim.x)
#ifdef gathers
        bucketKeys[i] = from ? from[indexOf(blockIdx.x, i, pieces)]
                             : keys[bucket.begin + i];
#else
        bucketKeys[i] = keys[bucket.begin + i];
#endif
    __syncthreads();

    findRange(count);
    groupByBin(count);

    //: Rank each key within its bin
    //: A bin is crowded
    //: The keys are equal
    //: Each thread sorts up to
    //: Teams of
    //: Write the runs of up to
    //: Store the sorted tile
    // A key is compared only with those of its bin. The index breaks a tie.
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
        Key key = bucketKeys[i];
        int bin = binOf(key), rank = bin > 0 ? binEnds[bin - 1] : 0;
        for (int place = rank; place < binEnds[bin]; ++place) {
            int other = byBin[place];
            rank += precedes(bucketKeys[other], other, key, i);
        }
        keys[bucket.begin + rank] = key;
    }
}
