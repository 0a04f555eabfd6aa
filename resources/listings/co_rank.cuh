// The co-rank: how many of the first k keys of that merge come from a.
__device__ int coRank(int k, const Key* a, int m, const Key* b, int n) {
    int low = max(0, k - n), high = min(k, m);
    while (low < high) {
        int i = (low + high) / 2;
        if (before(b[k - 1 - i], a[i]))
            high = i;
        else
            low = i + 1;
    }
    return low;
}

// Of the merge of [begin, middle) with [middle, end), writes to `out` the keys
// that belong in the cells [first, last).
__device__ void mergeShare(const Key* keys, int begin, int middle, int end,
                           int first, int last, Key* out) {
    if (first >= last)
        return;
    const Key *a = keys + begin, *b = keys + middle;
    int m = middle - begin, n = end - middle;
    int i = coRank(first - begin, a, m, b, n), j = first - begin - i;
    int fromA = coRank(last - begin, a, m, b, n) - i;
    mergeSequential(a + i, fromA, b + j, last - first - fromA, out);
}
