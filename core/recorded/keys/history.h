#pragma once

#include "core/recorded/capture.h"

#include <span>

namespace sortscope {

/// A capture's clock: launches and the host take turns.
constexpr u32 launchTime(u32 pass) {
    return 2 * pass;
}

constexpr u32 hostTime(u32 afterPass) {
    return 2 * afterPass + 1;
}

/// What arrays hold at any time. It refers to the bytes that it is given.
class ArrayHistory {
public:
    struct Write {
        u32 time = 0;
        u32 offset = 0;
        std::string_view bytes;
        bool isFill = false;

        Range range() const { return {offset, offset + static_cast<u32>(bytes.size())}; }
    };

    struct Content {
        /// With 0 where nothing was written.
        std::string bytes;
        /// Counted from the start of `bytes`.
        std::vector<Range> unwritten;
        std::vector<Range> filled;
    };

    ArrayHistory() = default;
    explicit ArrayHistory(const Capture& capture);

    /// In the order of time.
    void add(u32 array, Write write);

    /// After all that was written up to and at this time.
    Content read(u32 array, Range bytes, u32 time) const;
    /// Those after the one time, up to and at the other.
    std::span<const Write> writes(u32 array, u32 after = 0, u32 until = none) const;

private:
    std::vector<std::vector<Write>> writes_;
};

/// Those between a pass and the next.
std::span<const Transfer> transfersAfter(const Capture& capture, u32 pass);

std::span<const Access> accessesOf(const Capture& capture, u32 pass);

} // namespace sortscope
