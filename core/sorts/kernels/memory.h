#pragma once

#include "core/model/event.h"

#include <bit>
#include <cstring>

// Kernel code is device code to nvcc, and ordinary code to the host compiler.
#ifdef __CUDACC__
#define DEVICE __device__ __forceinline__
#else
#define DEVICE inline
#endif

// Kernels with the probe are never timed, and take far longer to compile if their loops are unrolled.
#if defined(__CUDACC__) && defined(SORTSCOPE_PROBED_KERNELS)
#define UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define UNROLL _Pragma("unroll")
#elif defined(__GNUC__) && !defined(__clang__) && !defined(SORTSCOPE_PROBED_KERNELS)
#define UNROLL _Pragma("GCC unroll 32")
#else
#define UNROLL
#endif

#ifdef __CUDACC__
#define DO_NOT_UNROLL _Pragma("unroll 1")
#else
#define DO_NOT_UNROLL
#endif

namespace sortscope {

/// What kernels sort: a key's order-preserving code, and its index in the input.
template <class Code>
struct alignas(2 * sizeof(Code)) Item {
    Code key;
    u32 origin;
};

/// Without a branch: a CPU would mispredict half of them.
template <class Code>
DEVICE void swapIf(bool condition, Item<Code>& a, Item<Code>& b) {
#ifdef __CUDACC__
    const Item<Code> first = a;
    a = {condition ? b.key : a.key, condition ? b.origin : a.origin};
    b = {condition ? first.key : b.key, condition ? first.origin : b.origin};
#else
    u64 wordsA[sizeof a / 8];
    u64 wordsB[sizeof b / 8];
    memcpy(wordsA, &a, sizeof a);
    memcpy(wordsB, &b, sizeof b);
    for (u32 i = 0; i < sizeof a / 8; ++i) {
        const u64 difference = (wordsA[i] ^ wordsB[i]) & -u64{condition};
        wordsA[i] ^= difference;
        wordsB[i] ^= difference;
    }
    memcpy(&a, wordsA, sizeof a);
    memcpy(&b, wordsB, sizeof b);
#endif
}

/// The order of a stable sort, in which no two elements tie.
template <class Code>
DEVICE bool sortsBefore(Item<Code> a, Item<Code> b) {
#ifdef __CUDACC__
    // The borrow of one long subtraction. From C++, nvcc makes three times the instructions.
    if constexpr (sizeof(Code) == 8) {
        u32 borrow;
        asm("{\n"
            ".reg .u32 unused;\n"
            "sub.cc.u32 unused, %1, %2;\n"
            "subc.cc.u32 unused, %3, %4;\n"
            "subc.cc.u32 unused, %5, %6;\n"
            "subc.u32 %0, 0, 0;\n"
            "}"
            : "=r"(borrow)
            : "r"(a.origin), "r"(b.origin), "r"(u32(a.key)), "r"(u32(b.key)), "r"(u32(a.key >> 32)),
              "r"(u32(b.key >> 32)));
        return borrow != 0;
    } else {
        return (u64{a.key} << 32 | a.origin) < (u64{b.key} << 32 | b.origin);
    }
#else
    return a.key != b.key ? a.key < b.key : a.origin < b.origin;
#endif
}

/// The bits that a number needs.
DEVICE u32 bitWidth(u64 number) {
#ifdef __CUDACC__
    return 64 - __clzll(number);
#else
    return static_cast<u32>(std::bit_width(number));
#endif
}

/// Ranks after every real key.
template <class Code>
inline constexpr Code paddingKey = ~Code{0};

/// The most that every card from sm_75 on gives a block, so that settings mean the same on all of them.
inline constexpr u32 maxSharedBytes = 64 * 1024;
inline constexpr u32 lanesPerWarp = 32;

/// Tells the probe which buffer an access goes to. A block numbers its shared buffers from `firstSharedId`.
using BufferId = u16;
inline constexpr BufferId firstSharedId = 0x8000;

/// An index as a sum that does not overflow. Knowing that, a GPU works out one address for a whole unrolled loop.
struct Offset {
    u32 base;
    u32 constant;

    DEVICE operator u32() const { return base + constant; }
};

template <class T>
struct Global {
    using Cell = T;
    static constexpr bool isGlobal = true;

    T* cells = nullptr;
    u32 length = 0;
    BufferId id = 0;

    DEVICE T& operator[](u32 index) const { return cells[index]; }
    DEVICE T& operator[](Offset index) const { return (cells + index.base)[index.constant]; }
};

template <class Code>
using Items = Global<Item<Code>>;

/// Rows of numbers in global memory, `length` to a row. One pass writes it, and later ones only read it.
struct Table : Global<u32> {
    HOST_DEVICE u32 at(u32 row, u32 column) const { return row * length + column; }
};

/// An index in two parts that have no bit in common. A swizzle can then do the thread's part once, and the other, which
/// is the same for all threads, on the side.
struct SplitIndex {
    u32 own;
    u32 common;

    DEVICE operator u32() const { return own + common; }
};

template <class T, bool Swizzled = false>
struct Shared {
    using Cell = T;
    static constexpr bool isGlobal = false;

    T* cells = nullptr;
    BufferId id = 0;

    DEVICE T& operator[](u32 index) const { return cells[Swizzled ? swizzle(index) : index]; }
    DEVICE T& operator[](SplitIndex index) const {
        return cells[Swizzled ? swizzle(index.own) ^ swizzle(index.common) : index];
    }
};

/// A tile that its launch makes padded or plain, so that one kernel serves both.
template <class T>
struct PaddableTile : Shared<T> {
    bool isPadded = false;

    DEVICE T& operator[](u32 index) const { return this->cells[isPadded ? padded(index, sizeof(T)) : index]; }
};

/// All of a cell in one access. Left alone, nvcc moves a 64-bit item field by field, and skips its four spare bytes.
template <class Cell>
DEVICE Cell readCell(const Cell& cell) {
#ifdef __CUDACC__
    if constexpr (sizeof(Cell) == sizeof(uint4)) {
        const uint4 words = reinterpret_cast<const uint4&>(cell);
        return {u64{words.y} << 32 | words.x, words.z};
    } else
#endif
        return cell;
}

template <class Cell>
DEVICE void writeCell(Cell& cell, Cell value) {
#ifdef __CUDACC__
    if constexpr (sizeof(Cell) == sizeof(uint4))
        reinterpret_cast<uint4&>(cell) = {static_cast<u32>(value.key), static_cast<u32>(value.key >> 32), value.origin,
                                          0};
    else
#endif
        cell = value;
}

/// What the probe reports for a cell.
template <class Code>
DEVICE u32 reported(Item<Code> item) {
    return item.origin;
}

DEVICE u32 reported(u32 number) {
    return number;
}

} // namespace sortscope
