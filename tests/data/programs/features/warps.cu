// Shuffles, votes and the intrinsics on bits.
#include <cstdio>

constexpr int tests = 20;

__global__ void meet(long long* out) {
    const int t = threadIdx.x, lane = t % 32;
    const unsigned all = 0xffffffff;
    long long* own = out + t * tests;
    *own++ = __shfl_sync(all, t * 3, 5);
    *own++ = __shfl_sync(all, t, lane + 3, 8);
    *own++ = __shfl_up_sync(all, t, 3, 16);
    *own++ = __shfl_down_sync(all, t, 5, 8);
    *own++ = __shfl_xor_sync(all, t, 9, 8);
    *own++ = 4 * __shfl_xor_sync(all, t * 0.25f, 1) + 8 * __shfl_xor_sync(all, t * 0.125, 2);
    *own++ = __shfl_xor_sync(all, -(1LL << 40) * t, 16);
    *own++ = __ballot_sync(all, t % 3 == 0);
    *own++ = __any_sync(all, t == 40) + 2 * __all_sync(all, t < 40);
    *own++ = __match_any_sync(all, t % 5);
    *own++ = __reduce_add_sync(all, t) + __reduce_min_sync(all, 7 - t) + __reduce_max_sync(all, t % 7);
    const unsigned odd = __ballot_sync(all, lane % 2);
    *own++ = lane % 2 ? __shfl_down_sync(odd, t, lane < 31 ? 2 : 0) : __ballot_sync(~odd, t % 4 == 0);
    *own++ = __syncthreads_count(t % 3) + 100 * __syncthreads_or(t == 9) + 1000 * __syncthreads_and(t > 0);
    *own++ = __popc(t * 2654435761u) + 64 * __clz(t) + 4096 * __ffs(t) + 262144LL * __clzll(t);
    *own++ = __brev(t);
    *own++ = all >> (32 - lane);
    *own++ = 1u << t;
    *own++ = __float_as_uint(-1.5f * t) + __umul24(t, 0x1000003);
    *own++ = min(t, 7u) + max(-t, -3) + (long long)min(1.5f * t, 9.0f);
    *own++ = __float2int_rn(t * 0.5f) + 100 * __float2int_ru(t * 0.3f);
}

int main() {
    long long* out;
    cudaMallocManaged(&out, 64 * tests * sizeof *out);
    meet<<<1, 64>>>(out);
    cudaDeviceSynchronize();
    for (int test = 0; test < tests; ++test) {
        unsigned long long hash = 0;
        for (int t = 0; t < 64; ++t)
            hash = hash * 1000003 + out[t * tests + test];
        printf("%d: %lld %lld %llx\n", test, out[tests + test], out[45 * tests + test], hash);
    }
}
