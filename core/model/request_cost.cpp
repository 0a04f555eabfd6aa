#include "core/model/request_cost.h"

namespace sortscope {
namespace {

/// Visits each unit once, in order. The emulator calls this for every request, so it allocates only once.
template <u32 UnitBytes>
void forEachUnit(std::span<const u64> addresses, u32 bytes, const auto& visit) {
    if (!std::ranges::is_sorted(addresses)) {
        thread_local std::vector<u64> sorted;
        sorted.assign(addresses.begin(), addresses.end());
        std::ranges::sort(sorted);
        addresses = sorted;
    }
    u64 next = 0;
    for (const u64 address : addresses)
        for (next = std::max(next, address / UnitBytes); next <= (address + bytes - 1) / UnitBytes; ++next)
            visit(next);
}

/// Whether no lane needs another cell than the lane whose number differs from its own in this bit.
bool pairsShareCells(const SharedRequest& request, u32 laneBit) {
    for (std::size_t part = 0; part < request.lanes.size(); ++part) {
        const auto partner = std::ranges::find(request.lanes, request.lanes[part] ^ laneBit);
        if (partner != request.lanes.end() &&
            request.addresses[partner - request.lanes.begin()] != request.addresses[part])
            return false;
    }
    return true;
}

void forEachLaneGroup(const SharedRequest& request, const auto& visit) {
    const bool paired =
        request.isLoad && request.bytes > bankBytes && (pairsShareCells(request, 1) || pairsShareCells(request, 2));
    const u32 size = lesser(hardwareWarp, (paired ? 2 : 1) * bankCount * bankBytes / request.bytes);
    std::size_t begin = 0;
    for (u32 first = 0; first < hardwareWarp; first += size) {
        LaneGroup group{{first, first + size}};
        const std::size_t end = std::ranges::lower_bound(request.lanes, first + size) - request.lanes.begin();
        forEachUnit<bankBytes>(request.addresses.subspan(begin, end - begin), request.bytes,
                               [&](u64 word) { ++group.words[word % bankCount]; });
        visit(group);
        begin = end;
    }
}

} // namespace

std::vector<u64> sectorsTouched(std::span<const u64> addresses, u32 bytes) {
    std::vector<u64> sectors;
    forEachUnit<sectorBytes>(addresses, bytes, [&](u64 sector) { sectors.push_back(sector); });
    return sectors;
}

u32 countSectors(std::span<const u64> addresses, u32 bytes) {
    u32 sectors = 0;
    forEachUnit<sectorBytes>(addresses, bytes, [&](u64) { ++sectors; });
    return sectors;
}

u32 leastSectors(std::span<const u64> addresses, u32 bytes) {
    u32 words = 0;
    forEachUnit<bankBytes>(addresses, bytes, [&](u64) { ++words; });
    return divideUp(words * bankBytes, sectorBytes);
}

std::vector<LaneGroup> laneGroups(const SharedRequest& request) {
    std::vector<LaneGroup> groups;
    forEachLaneGroup(request, [&](const LaneGroup& group) { groups.push_back(group); });
    return groups;
}

Wavefronts countWavefronts(const SharedRequest& request) {
    Wavefronts total;
    forEachLaneGroup(request, [&](const LaneGroup& group) {
        const u32 wavefronts = group.wavefronts();
        total = {total.count + wavefronts, total.least + (wavefronts > 0), greater(total.ways, wavefronts)};
    });
    return total;
}

} // namespace sortscope
