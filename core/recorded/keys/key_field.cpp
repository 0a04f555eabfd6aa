#include "core/recorded/keys/key_field.h"

#include "core/base/parallel.h"
#include "core/keys/bytes.h"
#include "core/keys/dice.h"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace sortscope {
namespace {

constexpr u32 keysForOneCore = 1 << 16;

u64 signBitOf(u32 bytes) {
    return u64{1} << (8 * bytes - 1);
}

u64 infinityOf(u32 bytes) {
    return bytes == 4 ? 0x7F80'0000 : 0x7FF0'0000'0000'0000;
}

} // namespace

u32 KeyField::bytes() const {
    const auto number = static_cast<u32>(type);
    return isFloat() ? 4 << number % 2 : 1 << number / 2;
}

bool KeyField::isNan(u64 bits) const {
    return isFloat() && (bits & ~signBitOf(bytes())) > infinityOf(bytes());
}

u64 KeyField::rank(u64 bits) const {
    const u64 sign = signBitOf(bytes());
    if (isFloat())
        return bits & sign ? sign - (bits & ~sign) : sign + bits;
    return static_cast<u32>(type) % 2 == 0 ? bits ^ sign : bits;
}

std::string KeyField::text(u64 bits) const {
    return Dataset{typed({&bits, 1})}.text(0);
}

bool KeyField::isExtreme(u64 bits) const {
    const u64 sign = signBitOf(bytes());
    if (isFloat())
        return !isNan(bits) && (bits & ~sign) + 1 >= infinityOf(bytes());
    // An unsigned array is often padded with INT_MAX, and its 0 is an ordinary key.
    return bytes() > 2 && (bits == sign - 1 || rank(bits) == 2 * sign - 1 || (rank(bits) == 0 && bits != 0));
}

KeyBits KeyField::read(std::string_view cells) const {
    KeyBits keys(cells.size() / stride);
    const auto readAs = [&](auto key) {
        for (std::size_t cell = 0; cell < keys.size(); ++cell) {
            std::memcpy(&key, &cells[cell * stride + offset], sizeof key);
            keys[cell] = key;
        }
    };
    bytes() == 8 ? readAs(u64{}) : bytes() == 4 ? readAs(u32{}) : bytes() == 2 ? readAs(u16{}) : readAs(u8{});
    return keys;
}

KeyBits KeyField::read(const ArrayHistory& history, u32 array, Range cells, u32 time) const {
    const auto readPart = [&](Range part) {
        return read(history.read(array, {part.begin * stride, part.end * stride}, time).bytes);
    };
    if (cells.size() <= keysForOneCore)
        return readPart(cells);
    KeyBits keys(cells.size());
    const u32 parts = divideUp(cells.size(), keysForOneCore);
    parallelFor(parts, 1, [&](Range own) {
        for (u32 number = own.begin; number < own.end; ++number) {
            const Range part = partOf(cells, number, parts);
            std::ranges::copy(readPart(part), keys.begin() + (part.begin - cells.begin));
        }
    });
    return keys;
}

KeyVector KeyField::typed(std::span<const u64> keys) const {
    KeyVector all = emptyKeys(type);
    std::visit(
        [&](auto& typedKeys) {
            typedKeys.resize(keys.size());
            for (std::size_t index = 0; index < keys.size(); ++index)
                std::memcpy(&typedKeys[index], &keys[index], sizeof typedKeys[index]);
        },
        all);
    return all;
}

KeyField::Hit KeyField::hitBy(const Access& access) const {
    const u32 skipped = (offset + stride - access.offset % stride) % stride;
    if (!access.touchesMemory() || (access.flags & Access::Missed) || skipped + bytes() > access.bytes)
        return {};
    return {(access.offset + skipped) / stride, access.value >> 8 * skipped & (2 * signBitOf(bytes()) - 1)};
}

u64 unorderedHash(std::span<const u64> keys) {
    std::atomic<u64> sum = 0;
    parallelFor(static_cast<u32>(keys.size()), keysForOneCore, [&](Range part) {
        u64 own = 0;
        for (const u64 key : keys.subspan(part.begin, part.size()))
            own += scramble(key + 0x9E37'79B9'7F4A'7C15);
        sum += own;
    });
    return sum;
}

Slopes slopesOf(const KeyField& field, std::span<const u64> keys) {
    std::atomic<u64> rises = 0;
    std::atomic<u64> falls = 0;
    parallelFor(static_cast<u32>(keys.size()), keysForOneCore, [&](Range part) {
        Slopes own;
        std::optional<u64> last;
        for (u32 index = part.begin; index > 0 && !last && !field.isNan(keys[part.end - 1]); --index)
            if (!field.isNan(keys[index - 1]))
                last = field.rank(keys[index - 1]);
        for (const u64 key : keys.subspan(part.begin, part.size())) {
            if (field.isNan(key))
                continue;
            const u64 rank = field.rank(key);
            own.rises += last && rank > *last;
            own.falls += last && rank < *last;
            last = rank;
        }
        rises += own.rises;
        falls += own.falls;
    });
    return {rises, falls};
}

std::vector<u32> findDescents(const KeyField& field, std::span<const u64> keys, bool descending) {
    std::vector<u32> descents;
    std::optional<u64> last;
    for (u32 index = 0; index < keys.size(); ++index) {
        if (field.isNan(keys[index]))
            continue;
        const u64 rank = field.rank(keys[index]);
        if (last && (descending ? rank > *last : rank < *last))
            descents.push_back(index);
        last = rank;
    }
    return descents;
}

KeyBits unmatched(KeyBits keys, KeyBits others) {
    std::ranges::sort(keys);
    std::ranges::sort(others);
    KeyBits left;
    std::set_difference(keys.begin(), keys.end(), others.begin(), others.end(), std::back_inserter(left));
    return left;
}

} // namespace sortscope
