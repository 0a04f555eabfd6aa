#ifdef nan
// The order of the sort: @direction@, with NaN last.
__device__ bool before(Key a, Key b) { return a @order@ b || (a == a && b != b); }
#else
// The order of the sort: @direction@.
__device__ bool before(Key a, Key b) { return a @order@ b; }
#endif
