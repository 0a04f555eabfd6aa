// Sample sort: split at splitters from a sorted sample until a bucket fits a
// tile, then sort each bucket in shared memory.
#include "start.cuh"

#include "bucket_tables.cuh"

const int SAMPLES = @samples@; // for each bucket
const int MOST_SAMPLES = @most-samples@; // of a task

// Its index shares equal keys out among buckets. An unused one has -1.
struct Splitter { Key key; int index; };

// For each task, one splitter fewer than it has buckets.
typedef Splitter* Rule;

// A binary search counts the splitters that do not come after the key.
__device__ int bucketOf(Key key, int index, int task, Level level, Rule rule) {
    const Splitter* splitters = rule + task * (level.buckets - 1);
    int bucket = 0;
    for (int half = level.buckets / 2; half > 0; half /= 2) {
        const Splitter& next = splitters[bucket + half - 1];
        if (next.index >= 0 && !precedes(key, index, next.key, next.index))
            bucket += half;
    }
    return bucket;
}

__device__ bool mayDiffer(int, Rule) {
    return true;
}

// One key from each of `samples` equal stretches. A long stretch gives a
// scrambled place, to miss any pattern in the keys.
__device__ int placeOf(int sample, int samples, Task task) {
    int length = task.end - task.begin, stretch = length / samples;
    unsigned scrambled = (sample + 1) * (sample + 1) * 2654435761u >> 8;
    return task.begin + (long long)sample * length / samples +
           (stretch < 32 ? 0 : scrambled % stretch);
}

// A sample is short, so its keys are sorted by counting those before each.
__device__ int rankOf(int i, const Key* sample, int samples) {
    int rank = 0;
    for (int j = 0; j < samples; ++j)
        rank += precedes(sample[j], j, sample[i], i);
    return rank;
}

// A block for each task. A bucket should get about `aim` keys.
__global__ void chooseSplitters(const Key* keys, Level level, int aim,
                                Splitter* splitters) {
    __shared__ Key sample[MOST_SAMPLES];
    __shared__ short order[MOST_SAMPLES];
    Task task = level.tasks[blockIdx.x];
    int t = threadIdx.x, length = task.end - task.begin;
    int wanted = min(max(divideUp(length, aim), 2), level.buckets);
    int samples = min(min(SAMPLES * wanted, MOST_SAMPLES), length);

    //: Load a sample
    for (int i = t; i < samples; i += blockDim.x)
        sample[i] = keys[placeOf(i, samples, task)];
    __syncthreads();

    //: Each thread sorts up to
    //: Teams of
    //: Write the runs of up to
    for (int i = t; i < samples; i += blockDim.x)
        order[rankOf(i, sample, samples)] = i;
    __syncthreads();

    //: Keep evenly spaced keys
    int used = min(wanted, samples);
    for (int b = t + 1; b < level.buckets; b += blockDim.x) {
        int i = b < used ? order[b * samples / used] : -1;
        splitters[blockIdx.x * (level.buckets - 1) + b - 1] =
            i < 0 ? Splitter{0, -1}
                  : Splitter{sample[i], placeOf(i, samples, task)};
    }
}

Rule sampleLevel(const Key* d_keys, Level level, int aim) {
    Splitter* d_splitters;
    int count = level.taskCount * (level.buckets - 1);
    int threads = min(powerOfTwo(SAMPLES * level.buckets), 512);
    check(cudaMalloc(&d_splitters, count * sizeof(Splitter)));
    chooseSplitters<<<level.taskCount, threads>>>(d_keys, level, aim,
                                                  d_splitters);
    return d_splitters;
}

// Buckets come out uneven, so they should be well below a full tile.
Rule chooseAgain(const Key* d_keys, Level level) {
    return sampleLevel(d_keys, level, divideUp(2 * LONGEST, 5));
}

// A level that another follows uses all its buckets.
struct Plan {
    bool isSorted = false;

    Plan(const Key*, int) {}

    Rule chooseAhead(const Key* d_keys, Level level, bool isLast) {
        return isLast ? chooseAgain(d_keys, level)
                      : sampleLevel(d_keys, level, 1);
    }
};

#include "bucket_sort.cuh"
