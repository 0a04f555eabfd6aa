#include "core/keys/dice.h"
#include "core/recorded/gpu/launch_log.h"

using namespace sortscope;

/// A warp for each page. A page of zeros gives 0.
extern "C" __global__ void hashPages(const u8* memory, u64 bytes, u64* hashes) {
    const u64 page = (u64{blockIdx.x} * blockDim.x + threadIdx.x) / 32;
    const u64 begin = page * watched::pageBytes;
    if (begin >= bytes)
        return;
    const u8* const start = memory + begin;
    const u32 size = static_cast<u32>(min(bytes - begin, u64{watched::pageBytes}));
    const u32 lane = threadIdx.x % 32;
    const auto term = [](u64 value, u32 offset) { return value == 0 ? 0 : scramble(scramble(value) + offset + 1); };

    // A __device__ variable may lie at any address.
    const u32 inWords = reinterpret_cast<u64>(start) % 8 == 0 ? size / 8 * 8 : 0;
    u64 sum = 0;
    for (u32 offset = 8 * lane; offset < inWords; offset += 8 * 32)
        sum += term(*reinterpret_cast<const u64*>(start + offset), offset);
    for (u32 offset = inWords + lane; offset < size; offset += 32)
        sum += term(start[offset], offset);
    for (u32 distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xFFFFFFFF, sum, distance);
    if (lane == 0)
        hashes[page] = sum;
}
