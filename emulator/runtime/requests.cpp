#include "emulator/runtime/requests.h"

namespace sortscope::emulated {
namespace {

/// So that one thread's endless loop does not fill the memory.
constexpr u32 mostPendingOfLane = 1 << 22;

std::vector<std::pair<Site*, bool>> pendingSites;

void price(Site& site, bool isShared) {
    PendingRequests& pending = *site.pending[isShared];
    std::array<u32, hardwareWarp> lanes{};
    std::array<u64, hardwareWarp> addresses{};
    for (u32 request = 0; pending.lanes != 0; ++request) {
        std::size_t count = 0;
        forEachLane(pending.lanes, [&](u32 lane) {
            std::vector<u32>& own = pending.addresses[lane];
            lanes[count] = lane;
            addresses[count++] = own[request];
            if (request + 1 == own.size()) {
                own.clear();
                pending.lanes &= ~(1U << lane);
            }
        });
        if (isShared) {
            const Wavefronts cost =
                countWavefronts({{lanes.data(), count}, {addresses.data(), count}, site.bytes, !site.isStore});
            site.record.wavefronts += cost.count;
            site.record.conflicts += cost.count - cost.least;
        } else {
            site.record.sectors += countSectors({addresses.data(), count}, site.bytes);
        }
    }
}

[[gnu::noinline]] void beginRequests(Site& site, bool isShared) {
    if (!site.pending[isShared])
        site.pending[isShared] = std::make_shared<PendingRequests>();
    pendingSites.emplace_back(&site, isShared);
}

} // namespace

void joinRequest(Site& site, const Array& array, u32 offset) {
    const std::shared_ptr<PendingRequests>& pending = site.pending[array.isShared()];
    if (!pending || pending->lanes == 0)
        beginRequests(site, array.isShared());
    pending->lanes |= machine.thread->bit();
    std::vector<u32>& own = pending->addresses[machine.thread->lane()];
    // Every array starts in bank 0 and at a sector's edge, and lanes that use different ones share nothing.
    own.push_back(offset + array.record.number * 0x9E37'7900);
    if (own.size() == mostPendingOfLane)
        priceRequests();
}

void priceRequests() {
    for (const auto& [site, isShared] : pendingSites)
        price(*site, isShared);
    pendingSites.clear();
}

} // namespace sortscope::emulated
