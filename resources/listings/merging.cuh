// Merges the m keys of a with the n keys of b. A tie takes the key of a.
__device__ void mergeSequential(const Key* a, int m, const Key* b, int n,
                                Key* out) {
    int i = 0, j = 0;
    for (int k = 0; k < m + n; ++k) {
        if (i == m || (j < n && before(b[j], a[i])))
            out[k] = b[j++];
        else
            out[k] = a[i++];
    }
}
