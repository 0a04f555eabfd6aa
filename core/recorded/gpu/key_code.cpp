#include "core/recorded/gpu/key_code.h"

#include "core/keys/dice.h"

#include <atomic>
#include <cstring>

namespace sortscope {
namespace {

template <u32 Stride>
u64 hashOfStride(std::string_view cells) {
    u64 sum = 0;
    for (std::size_t offset = 0; offset + Stride <= cells.size(); offset += Stride) {
        std::array<u64, 2> words{};
        std::memcpy(words.data(), &cells[offset], Stride);
        sum += scramble(words[0] + (Stride > 8 ? scramble(words[1]) : 0) + 0x9E37'79B9'7F4A'7C15);
    }
    return sum;
}

/// What every code keeps, since each only flips a byte's top bit, or all of its bits.
std::array<u32, 64> folded(const Census& census) {
    std::array<u32, 64> counts{};
    for (u32 value = 0; value < census.size(); ++value)
        counts[(value & 0x40 ? ~value : value) & 0x3F] += census[value];
    return counts;
}

} // namespace

void KeyCode::decode(std::string& cells) const {
    const u64 sign = u64{1} << (8 * bytes - 1);
    for (std::size_t offset = 0; offset + bytes <= cells.size() && !isPlain(); offset += bytes) {
        u64 bits = 0;
        std::memcpy(&bits, &cells[offset], bytes);
        bits = isComplement ? ~bits : bits;
        bits ^= isFloat && !(bits & sign) ? ~u64{0} : flipsSign ? sign : 0;
        std::memcpy(&cells[offset], &bits, bytes);
    }
}

u64 hashCells(const DeviceMemory& memory, MemoryView cells, u32 stride, const KeyCode& code) {
    std::atomic<u64> sum = 0;
    memory.readInPieces(cells, [&](u64 /*offset*/, std::string_view piece) {
        std::string decoded;
        if (!code.isPlain()) {
            code.decode(decoded.assign(piece));
            piece = decoded;
        }
        sum += stride == 1    ? hashOfStride<1>(piece)
               : stride == 2  ? hashOfStride<2>(piece)
               : stride == 4  ? hashOfStride<4>(piece)
               : stride == 8  ? hashOfStride<8>(piece)
               : stride == 12 ? hashOfStride<12>(piece)
                              : hashOfStride<16>(piece);
    });
    return sum;
}

std::optional<KeyCode> findKeysIn(const DeviceMemory& memory, MemoryView input, MemoryView other) {
    const Census wanted = memory.census(input);
    const Census found = memory.census(other);
    if (wanted == found)
        return KeyCode();
    if (folded(wanted) != folded(found))
        return std::nullopt;
    for (const u32 bytes : {4, 8, 2, 1}) {
        if (input.extent.size() % bytes != 0)
            continue;
        const u64 hash = hashCells(memory, input, bytes);
        for (const KeyCode& code :
             {KeyCode{bytes, true}, KeyCode{bytes, true, true}, KeyCode{bytes, false, false, true},
              KeyCode{bytes, true, false, true}, KeyCode{bytes, true, true, true}})
            if (hashCells(memory, other, bytes, code) == hash)
                return code;
    }
    return std::nullopt;
}

} // namespace sortscope
