#include "core/recorded/gpu/device_memory.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>

namespace sortscope {
namespace {

using watched::pageBytes;

constexpr u64 memoryPieceBytes = u64{48} * pageBytes;

void addToCensus(Census& census, std::string_view bytes) {
    // Four tables, since a run of equal bytes would make each addition wait for the last.
    std::array<Census, 4> parts{};
    for (std::size_t index = 0; index < bytes.size(); ++index)
        ++parts[index % 4][static_cast<u8>(bytes[index])];
    for (std::size_t value = 0; value < census.size(); ++value)
        census[value] += parts[0][value] + parts[1][value] + parts[2][value] + parts[3][value];
}

} // namespace

void DeviceMemory::write(Address address, std::string_view bytes, u32 time) {
    for (std::size_t offset = 0; offset < bytes.size(); offset += pageBytes)
        pages_[(address + offset) / pageBytes].push_back({time, bytes.substr(offset, pageBytes)});
}

void DeviceMemory::copy(MemoryView view, char* out) const {
    for (Address address = view.extent.begin; address < view.extent.end;) {
        const u64 offset = address % pageBytes;
        const u64 count = std::min(pageBytes - offset, view.extent.end - address);
        std::string_view known;
        if (const auto page = pages_.find(address / pageBytes); page != pages_.end())
            if (const auto later = std::ranges::upper_bound(page->second, view.time, {}, &Version::time);
                later != page->second.begin() && offset < (later - 1)->bytes.size())
                known = (later - 1)->bytes.substr(offset, count);
        std::fill(std::copy(known.begin(), known.end(), out), out + count, '\0');
        out += count;
        address += count;
    }
}

std::string DeviceMemory::read(MemoryView view) const {
    std::string bytes(view.extent.empty() ? 0 : view.extent.size(), '\0');
    copy(view, bytes.data());
    return bytes;
}

void DeviceMemory::readInPieces(MemoryView view, const std::function<void(u64, std::string_view)>& visit) const {
    const Extent whole = view.extent;
    if (whole.size() <= memoryPieceBytes)
        return visit(0, read(view));
    parallelFor(static_cast<u32>((whole.size() + memoryPieceBytes - 1) / memoryPieceBytes), 4, [&](Range pieces) {
        std::string bytes(memoryPieceBytes, '\0');
        for (u64 offset = pieces.begin * memoryPieceBytes; offset < pieces.end * memoryPieceBytes;
             offset += memoryPieceBytes) {
            const Extent piece = whole.within({whole.begin + offset, whole.begin + offset + memoryPieceBytes});
            copy({piece, view.time}, bytes.data());
            visit(offset, std::string_view(bytes).substr(0, piece.size()));
        }
    });
}

Extent DeviceMemory::changedPart(MemoryView view) const {
    Extent part = view.extent;
    const auto sides = [&](Extent piece) { return std::pair(read({piece, view.time - 1}), read({piece, view.time})); };
    for (bool isSame = true; isSame && !part.empty();) {
        const auto [before, after] = sides(part.within({part.begin, part.begin + pageBytes}));
        const u64 same = std::ranges::mismatch(before, after).in1 - before.begin();
        isSame = same == before.size();
        part.begin += same;
    }
    for (bool isSame = true; isSame && !part.empty();) {
        const auto [before, after] = sides({part.end - std::min<u64>(part.size(), pageBytes), part.end});
        const u64 same = std::mismatch(before.rbegin(), before.rend(), after.rbegin()).first - before.rbegin();
        isSame = same == before.size();
        part.end -= same;
    }
    return part;
}

bool DeviceMemory::areEqual(MemoryView one, MemoryView other) const {
    std::atomic<bool> differs = false;
    readInPieces(one, [&](u64 offset, std::string_view bytes) {
        const Address begin = other.extent.begin + offset;
        if (!differs && bytes != read({{begin, begin + bytes.size()}, other.time}))
            differs = true;
    });
    return !differs;
}

u32 DeviceMemory::lastWrite(MemoryView view) const {
    u32 last = 0;
    for (u64 number = view.extent.begin / pageBytes; number * pageBytes < view.extent.end; ++number)
        if (const auto page = pages_.find(number); page != pages_.end())
            if (const auto later = std::ranges::upper_bound(page->second, view.time, {}, &Version::time);
                later != page->second.begin())
                last = greater(last, (later - 1)->time);
    return last;
}

Census DeviceMemory::census(MemoryView view) const {
    // Lengths that are nearly the same share all but their last piece.
    const Extent whole = view.extent;
    const MemoryView bulk{{whole.begin, whole.end - whole.size() % memoryPieceBytes}, view.time};
    Census census{};
    if (!bulk.extent.empty()) {
        const auto [known, isNew] = censuses_.try_emplace({bulk.extent.begin, bulk.extent.end, lastWrite(bulk)});
        Census& sum = known->second;
        std::mutex mutex;
        if (isNew)
            readInPieces(bulk, [&](u64 /*offset*/, std::string_view bytes) {
                Census part{};
                addToCensus(part, bytes);
                const std::scoped_lock lock(mutex);
                std::ranges::transform(sum, part, sum.begin(), std::plus());
            });
        census = sum;
    }
    addToCensus(census, read({{bulk.extent.end, whole.end}, view.time}));
    return census;
}

} // namespace sortscope
