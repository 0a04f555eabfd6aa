#pragma once

#include "core/recorded/keys/find_sorts.h"

#include <map>

namespace sortscope {

/// A stretch of a global array that has room for all the keys.
struct KeyRegion {
    u32 array = 0;
    u32 firstCell = 0;

    bool operator==(const KeyRegion&) const = default;
};

/// Which arrays the keys of a sort pass through, and which of them is the array as it stands after each pass.
class KeyTrail {
public:
    struct Station {
        /// Indices into regions().
        u32 before = 0;
        u32 after = 0;
    };

    KeyTrail(const Capture& capture, const ArrayHistory& history, const CapturedSort& sort);

    /// The input's comes first.
    const std::vector<KeyRegion>& regions() const { return regions_; }
    /// The cells of a region: the keys, and the padding that they pass through.
    u32 length() const { return length_; }
    Station stationOf(u32 pass) const { return stations_[pass - sort_.passes.begin]; }

    /// The region that has this cell, or `none`.
    u32 regionOf(u32 array, u32 cell) const;
    KeyField fieldOf(u32 array) const;
    /// The region's cells, as far as its array goes.
    Range cellsOf(const KeyRegion& region) const;
    /// From the first to the last cell of any array that has held a key. Empty for a table.
    Range keyCellsOf(u32 array) const;
    /// The cells of a shared array that make its tile: those of keys, and of the padding that keys are compared with.
    Range tileOf(u32 array) const { return tiles_[array]; }
    /// Where a tile's second buffer would start: half way through the array, or else through the tile. May be 0.
    u32 halfOf(u32 array) const;
    /// Whether an access loads, stores or shuffles a key, or an index of one.
    bool carriesKey(u32 access) const { return carries_[access]; }

    /// Whether a region has every key once. Values beyond the keys' range count as padding.
    bool holdsAllKeys(const KeyRegion& region, u32 time) const;
    bool isBeyondKeys(u32 array, u64 bits) const;

private:
    void takeNotedStations();
    void markKeys(u32 array, Range cells);
    bool isMarked(u32 array, u32 cell) const;
    void followTransfers(u32 afterPass);
    void followAccesses(u32 pass);
    void followValues(u32 pass);
    void findTiles();
    void chooseRegions();
    u32 regionBefore(u32 pass, u32 current) const;
    bool takesOver(u32 region, u32 current, const Stretch& change, u32 time) const;
    bool onlySetsAside(u32 pass, u32 region, u32 current) const;
    u32 regionAfter(u32 pass, u32 current) const;

    const Capture& capture_;
    const ArrayHistory& history_;
    const CapturedSort& sort_;
    u64 hash_ = 0;
    u64 leastRank_ = ~u64{0};
    u64 greatestRank_ = 0;
    u32 length_ = 0;
    /// By array: which cells have held a key.
    std::vector<std::vector<bool>> marks_;
    std::vector<Range> keyCells_;
    std::vector<Range> tiles_;
    /// By array: it has been given values from another array that holds no keys, or has been searched for them in vain.
    std::vector<u8> misses_;
    std::vector<bool> carries_;
    std::vector<KeyRegion> regions_;
    std::multimap<u32, u32> regionsOfArray_;
    std::vector<Station> stations_;
};

} // namespace sortscope
