#pragma once

#include <cuda_runtime.h>

namespace cooperative_groups {

/// Some lanes of a warp, or with no lanes the whole block.
class thread_group {
public:
    explicit thread_group(unsigned lanes = 0) : lanes_(lanes) {}

    __SORTSCOPE_INLINE void sync() const { lanes_ == 0 ? __syncthreads() : __syncwarp(lanes_); }
    unsigned size() const { return lanes_ == 0 ? blockDim.x * blockDim.y * blockDim.z : __popc(lanes_); }
    unsigned num_threads() const { return size(); }
    unsigned thread_rank() const {
        return lanes_ == 0 ? (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x
                           : __popc(lanes_ & ((1U << __sortscope::__sortscope_lane()) - 1));
    }

protected:
    unsigned lanes_;
};

struct thread_block : thread_group {
    __SORTSCOPE_INLINE static void sync() { __syncthreads(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
};

struct grid_group {
    __SORTSCOPE_INLINE static void sync() { __sortscope::__sortscope_syncGrid(); }
    static bool is_valid() { return true; }
    static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long block_rank() {
        return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static unsigned long long size() { return num_blocks() * thread_block().size(); }
    static unsigned long long num_threads() { return size(); }
    static unsigned long long thread_rank() {
        return block_rank() * thread_block().size() + thread_block().thread_rank();
    }
    static dim3 block_index() { return blockIdx; }
    static dim3 group_dim() { return gridDim; }
    static dim3 dim_blocks() { return gridDim; }
};

class coalesced_group : public thread_group {
public:
    using thread_group::thread_group;

    template <class T>
    __SORTSCOPE_INLINE T shfl(T value, unsigned rank) const {
        unsigned later = lanes_;
        for (rank %= size(); rank > 0; --rank)
            later &= later - 1;
        return __shfl_sync(lanes_, value, __builtin_ctz(later));
    }
    template <class T>
    __SORTSCOPE_INLINE T shfl_xor(T value, unsigned bits) const {
        return shfl(value, thread_rank() ^ bits);
    }
    template <class T>
    __SORTSCOPE_INLINE T shfl_up(T value, unsigned by) const {
        return shfl(value, thread_rank() - (thread_rank() >= by ? by : 0));
    }
    template <class T>
    __SORTSCOPE_INLINE T shfl_down(T value, unsigned by) const {
        return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0));
    }
    __SORTSCOPE_INLINE int any(int vote) const { return __any_sync(lanes_, vote); }
    __SORTSCOPE_INLINE int all(int vote) const { return __all_sync(lanes_, vote); }
    __SORTSCOPE_INLINE unsigned ballot(int vote) const { return byRank(__ballot_sync(lanes_, vote)); }
    template <class T>
    __SORTSCOPE_INLINE unsigned match_any(T value) const {
        return byRank(__match_any_sync(lanes_, value));
    }
    template <class T, class Combine>
    __SORTSCOPE_INLINE T combined(T value, Combine combine) const {
        return __sortscope::reduce(lanes_, +value, combine);
    }

private:
    unsigned byRank(unsigned lanes) const {
        unsigned ranks = 0;
        for (; lanes != 0; lanes &= lanes - 1)
            ranks |= 1U << __popc(lanes_ & ((lanes & -lanes) - 1));
        return ranks;
    }
};

inline thread_group tiled_partition(const thread_group&, unsigned size) {
    return thread_group(~0U >> (32 - size) << (__sortscope::__sortscope_lane() & -size));
}

template <unsigned Size, class Parent = void>
class thread_block_tile : public coalesced_group {
    static_assert(Size <= 32, "sortscope runs tiles of up to 32 threads");

public:
    explicit thread_block_tile(const thread_group& parent)
        : coalesced_group(~0U >> (32 - Size) << (__sortscope::__sortscope_lane() & -Size)), parent_(parent) {}
    template <class Other>
    thread_block_tile(const thread_block_tile<Size, Other>& tile) : thread_block_tile(tile.parent_) {}

    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
    unsigned meta_group_rank() const { return parent_.thread_rank() / Size; }
    unsigned meta_group_size() const { return (parent_.size() + Size - 1) / Size; }

    thread_group parent_;
};

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    return thread_block_tile<Size, Parent>(parent);
}

inline thread_block this_thread_block() {
    return thread_block();
}

inline grid_group this_grid() {
    return {};
}

__SORTSCOPE_INLINE coalesced_group coalesced_threads() {
    return coalesced_group(__activemask());
}

template <class Group>
__SORTSCOPE_INLINE void sync(const Group& group) {
    group.sync();
}

#define __SORTSCOPE_OPERATOR(name, combined)                                                                           \
    template <class T>                                                                                                 \
    struct name {                                                                                                      \
        T operator()(T a, T b) const { return combined; }                                                              \
    };
__SORTSCOPE_OPERATOR(plus, a + b)
__SORTSCOPE_OPERATOR(less, b < a ? b : a)
__SORTSCOPE_OPERATOR(greater, a < b ? b : a)
__SORTSCOPE_OPERATOR(bit_and, a& b)
__SORTSCOPE_OPERATOR(bit_or, a | b)
__SORTSCOPE_OPERATOR(bit_xor, a ^ b)

template <class T, class Combine>
__SORTSCOPE_INLINE T reduce(const coalesced_group& group, T value, Combine combine) {
    return group.combined(value, combine);
}

template <class T, class Combine = plus<T>>
__SORTSCOPE_INLINE T inclusive_scan(const coalesced_group& group, T value, Combine combine = {}) {
    for (unsigned by = 1; by < group.size(); by *= 2)
        if (const T earlier = group.shfl_up(value, by); group.thread_rank() >= by)
            value = combine(earlier, value);
    return value;
}

template <class T, class Combine = plus<T>>
__SORTSCOPE_INLINE T exclusive_scan(const coalesced_group& group, T value, Combine combine = {}) {
    const T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? T() : earlier;
}

} // namespace cooperative_groups
