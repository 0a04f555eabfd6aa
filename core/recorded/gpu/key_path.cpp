#include "core/recorded/gpu/key_path.h"

#include <algorithm>
#include <set>

namespace sortscope {
namespace {

/// A sort has ended when this many launches in a row have had nothing to do with it.
constexpr u32 mostStrangers = 64;

class KeyFollower {
public:
    KeyFollower(const ProcessTrace& trace, Extent input, u32 firstPass, bool mayLoseKeys)
        : trace_(trace), memory_(trace.memory),
          mayLoseKeys_(mayLoseKeys), path_{{input, hostTime(firstPass - 1)}, {input.begin}, firstPass},
          current_(input.begin), lastMember_(firstPass - 1) {}

    KeyPath run() && {
        for (pass_ = path_.firstPass; pass_ <= trace_.lastPass() && pass_ <= lastMember_ + mostStrangers; ++pass_)
            if ((pass_ > path_.firstPass && !followHost()) || !followLaunch())
                break;
        path_.reachesEnd = pass_ > trace_.lastPass();
        path_.stations.resize(lastMember_ + 1 - path_.firstPass);
        std::erase_if(path_.regions, [&](Address region) {
            return region != path_.regions.front() &&
                   std::ranges::none_of(path_.stations, [&](const KeyPath::Station& station) {
                       return station.before == region || station.after == region;
                   });
        });
        return std::move(path_);
    }

private:
    enum class Membership : u8 { Belongs, Stranger, Ends };

    const TracedLaunch& launch() const { return trace_.launch(pass_); }
    u64 size() const { return path_.input.extent.size(); }
    MemoryView before(Address start) const { return {path_.region(start), hostTime(pass_ - 1)}; }
    MemoryView after(Address start) const { return {path_.region(start), launchTime(pass_)}; }
    std::optional<KeyCode> holdsKeys(MemoryView view) const { return findKeysIn(memory_, path_.input, view); }
    bool isRegion(Address start) const { return std::ranges::count(path_.regions, start) > 0; }

    std::optional<Address> regionOf(Address address) const {
        const auto found =
            std::ranges::find_if(path_.regions, [&](Address start) { return path_.region(start).contains(address); });
        return found == path_.regions.end() ? std::nullopt : std::optional(*found);
    }

    void moveTo(Address start) {
        if (!isRegion(start))
            path_.regions.push_back(start);
        current_ = start;
    }

    /// As the last launch left them.
    bool areSorted() const {
        const MemoryView keys{path_.region(current_), launchTime(pass_ - 1)};
        return path_.firstMove > 0 &&
               judgeOrder(memory_, path_.input, keys, code_, trace_.launch(path_.firstMove)).isSorted;
    }

    /// Whether the sort goes on after the host has written these bytes.
    bool survives(Extent written) {
        const std::optional<Address> region = regionOf(written.begin);
        if (!region || 4 * written.size() < size())
            return true;
        if (!holdsKeys(before(*region)) || memory_.areEqual(path_.input, before(*region)) || areSorted())
            return false;
        current_ = *region;
        return true;
    }

    bool followHost() {
        const Extent keys = path_.region(current_);
        bool isExplained = false;
        for (const TracedCopy& copy : launch().copies) {
            const bool takesKeys = copy.from == current_ && copy.extent.size() >= size();
            isExplained |= copy.kind != Transfer::Kind::Download && copy.extent.overlaps(keys);
            if (copy.kind == Transfer::Kind::Download)
                wereFetched_ |= copy.extent.overlaps(keys) && 2 * copy.extent.size() > size();
            else if (copy.kind == Transfer::Kind::Copy && takesKeys)
                copied_ = copy.extent.begin;
            else if ((copy.kind != Transfer::Kind::Fill || copy.extent.overlaps(keys)) && !survives(copy.extent))
                return false;
        }
        if (copied_ && launch().pointsInto(path_.region(*copied_)))
            if (const Address copy = *std::exchange(copied_, std::nullopt);
                memory_.areEqual(before(copy), before(current_)))
                moveTo(copy);
        // The host writes managed memory with no call.
        return isExplained ||
               std::ranges::none_of(launch().hostPages, [&](Extent pages) { return pages.overlaps(keys); }) ||
               survives(memory_.changedPart({keys, hostTime(pass_ - 1)}));
    }

    bool hasRoomAt(Address start) const {
        return path_.region(start).end <= trace_.allocationOf(start).end &&
               !path_.region(start).overlaps(path_.region(current_));
    }

    bool isFetchedLater(Address start) const {
        for (u32 pass = pass_; pass <= lesser(trace_.lastPass(), pass_ + mostStrangers); ++pass)
            for (const TracedCopy& copy : trace_.copiesAfter(pass))
                if (copy.kind == Transfer::Kind::Download && copy.extent == path_.region(start))
                    return true;
        return false;
    }

    /// The other buffer that the launch leaves the keys in, if any.
    std::optional<std::pair<Address, KeyCode>> findTarget(bool changesKeys) const {
        std::optional<Address> damaged;
        for (const TracedChange& change : launch().changes) {
            const Address start = regionOf(change.bytes.begin).value_or(change.start);
            const u64 reach = change.bytes.end - start;
            if (!hasRoomAt(start) || (!isRegion(start) && (4 * reach < size() || reach > 2 * size() + 256)))
                continue;
            if (const std::optional<KeyCode> code = holdsKeys(after(start)))
                return changesKeys && holdsKeys(after(current_)) ? std::nullopt
                                                                 : std::optional(std::pair(start, *code));
            if (!damaged && mayLoseKeys_ && 2 * reach >= size() && (isRegion(start) || isFetchedLater(start)) &&
                !lookLikeIndices(memory_, after(start)))
                damaged = start;
        }
        if (changesKeys)
            return std::nullopt;
        if (damaged)
            return std::pair(*damaged, code_);
        // A launch that writes what was there already changes nothing. It has written where its kernel did before.
        std::optional<std::pair<Address, KeyCode>> unchanged;
        for (const auto [position, address] : launch().pointers) {
            if (!outputs_.contains({launch().name.get(), position}))
                continue;
            if (address == current_)
                return std::nullopt;
            if (const auto code = isRegion(address) ? holdsKeys(after(address)) : std::nullopt)
                unchanged = {address, *code};
        }
        return unchanged;
    }

    /// A library's launches say what they are, but for the copy with which some sorts end.
    Membership judgeLibraryLaunch(bool readsKeys, bool changesKeys, std::optional<Address> target) const {
        if (launch().record.isNamed)
            return readsKeys                                            ? Membership::Belongs
                   : path_.firstMove > 0 && path_.isTouchedBy(launch()) ? Membership::Ends
                                                                        : Membership::Stranger;
        if (target && path_.firstMove > 0 && pass_ == lastMember_ + 1 && *target == path_.input.extent.begin &&
            memory_.areEqual(before(current_), after(*target)))
            return Membership::Belongs;
        return changesKeys ? Membership::Ends : Membership::Stranger;
    }

    Membership judgeOwnLaunch(bool changesKeys, bool movesKeys) const {
        const Extent input = path_.input.extent;
        const bool startsAgain = current_ != input.begin && launch().pointsInto(input) && !launch().changesAny(input) &&
                                 memory_.areEqual(path_.input, before(input.begin));
        if (wereFetched_ && path_.firstMove > 0 && (startsAgain || areSorted()))
            return Membership::Ends;
        if (movesKeys)
            return Membership::Belongs;
        if (changesKeys)
            return areSorted()               ? Membership::Ends
                   : launch().record.isNamed ? Membership::Belongs
                                             : Membership::Stranger;
        const bool sharesBuffer = std::ranges::any_of(
            launch().pointers, [&](const TracedPointer& pointer) { return buffers_.contains(pointer.address); });
        return launch().kind == TracedLaunch::Kind::Kernel && pass_ == lastMember_ + 1 &&
                       (sharesBuffer || path_.isTouchedBy(launch()))
                   ? Membership::Belongs
                   : Membership::Stranger;
    }

    bool followLaunch() {
        const Extent keys = path_.region(current_);
        const bool changesKeys = launch().changesAny(keys);
        // A kernel may reach them through a pointer in memory, or by a variable's name.
        const bool readsKeys = launch().pointsInto(keys) || (launch().isOwn() && !path_.isTouchedBy(launch()));
        const auto target = readsKeys ? findTarget(changesKeys) : std::nullopt;
        const bool isMover = movers_.contains(launch().name.get()) && launch().kind == TracedLaunch::Kind::Kernel;
        std::optional<KeyCode> code = target ? target->second : code_;
        if (!target && changesKeys && !(isMover && code_.isPlain()))
            code = holdsKeys(after(current_));
        const bool movesKeys = target || (changesKeys && code);
        const Membership membership =
            launch().isOwn()
                ? judgeOwnLaunch(changesKeys, movesKeys)
                : judgeLibraryLaunch(readsKeys, changesKeys, target ? std::optional(target->first) : std::nullopt);
        if (membership == Membership::Ends)
            return false;
        const Address source = current_;
        if (membership == Membership::Belongs) {
            lastMember_ = pass_;
            wereFetched_ = false;
            code_ = code.value_or(code_);
            if (target)
                moveTo(target->first);
            if (movesKeys)
                movers_.insert(launch().name.get());
            for (const auto [position, address] : launch().pointers) {
                buffers_.insert(address);
                if (target && address == current_)
                    outputs_.emplace(launch().name.get(), position);
            }
            if (path_.firstMove == 0 && (movesKeys || changesKeys) && !memory_.areEqual(path_.input, after(current_)))
                path_.firstMove = pass_;
        }
        path_.stations.push_back({source, current_, code_});
        return true;
    }

    const ProcessTrace& trace_;
    const DeviceMemory& memory_;
    const bool mayLoseKeys_;
    KeyPath path_;
    u32 pass_ = 0;
    Address current_;
    KeyCode code_;
    u32 lastMember_;
    /// Since the last launch of the sort.
    bool wereFetched_ = false;
    /// Where the host has last copied them.
    std::optional<Address> copied_;
    /// What the sort's launches have pointed to, its kernels that have moved keys, and their parameters for targets.
    std::set<Address> buffers_;
    std::set<const KernelName*> movers_;
    std::set<std::pair<const KernelName*, u32>> outputs_;
};

} // namespace

MemoryView KeyPath::result() const {
    return {region(stations.back().after), launchTime(lastPass())};
}

KeyPath::Station KeyPath::stationOf(u32 pass) const {
    return pass < firstPass ? Station{input.extent.begin, input.extent.begin} : stations[pass - firstPass];
}

bool KeyPath::isTouchedBy(const TracedLaunch& launch) const {
    return std::ranges::any_of(
        regions, [&](Address start) { return launch.pointsInto(region(start)) || launch.changesAny(region(start)); });
}

KeyPath followKeys(const ProcessTrace& trace, Extent input, u32 firstPass, bool mayLoseKeys) {
    return KeyFollower(trace, input, firstPass, mayLoseKeys).run();
}

} // namespace sortscope
