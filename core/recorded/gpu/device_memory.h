#pragma once

#include "core/recorded/gpu/launch_log.h"

#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace sortscope {

/// An allocation's number times watched::mostAllocationBytes, plus an offset. Unlike the GPU's, these are never reused.
using Address = u64;

struct Extent {
    Address begin = 0;
    Address end = 0;

    u64 size() const { return end - begin; }
    bool empty() const { return end <= begin; }
    bool contains(Address address) const { return begin <= address && address < end; }
    bool overlaps(Extent other) const { return begin < other.end && other.begin < end; }
    Extent within(Extent other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
    /// As long, from another address.
    Extent at(Address address) const { return {address, address + size()}; }
    bool operator==(const Extent&) const = default;
};

/// Some bytes at some time: see launchTime().
struct MemoryView {
    Extent extent;
    u32 time = 0;
};

/// How often each byte is there. Any reordering of keys keeps it, whatever their type.
using Census = std::array<u32, 256>;

/// What a recorded process's device memory held at any time. It refers to the bytes that it is given.
class DeviceMemory {
public:
    /// From the start of a page, in the order of time.
    void write(Address address, std::string_view bytes, u32 time);

    std::string read(MemoryView view) const;
    std::string readStart(MemoryView view, u64 mostBytes) const {
        return read({view.extent.within({0, view.extent.begin + mostBytes}), view.time});
    }
    /// Calls `visit` on all cores, with pieces of whole cells, for cells of up to 4 bytes and of 8, 12 or 16.
    void readInPieces(MemoryView view, const std::function<void(u64 offset, std::string_view)>& visit) const;
    /// From the first to the last byte that differs from the time before.
    Extent changedPart(MemoryView view) const;
    bool areEqual(MemoryView one, MemoryView other) const;
    /// One thread may ask at a time.
    Census census(MemoryView view) const;

private:
    struct Version {
        u32 time = 0;
        std::string_view bytes;
    };

    void copy(MemoryView view, char* out) const;
    u32 lastWrite(MemoryView view) const;

    std::unordered_map<u64, std::vector<Version>> pages_;
    mutable std::map<std::array<u64, 3>, Census> censuses_;
};

} // namespace sortscope
