#pragma once

#include "core/model/outline.h"
#include "core/recorded/keys/trail.h"

#include <deque>
#include <unordered_map>

namespace sortscope {

/// A program has only values. This says which element each stands for, in every cell and every access: by the loads
/// that stores came from where the launch was logged, and by value from there on.
class KeyNamer {
public:
    /// Adds the odd elements to the outline, which must have its keys and length, and must outlive this.
    KeyNamer(const Capture& capture, const ArrayHistory& history, const CapturedSort& sort, const KeyTrail& trail,
             Outline& outline);

    /// Of a load, a store or a shuffle; `none` if it carries no element.
    u32 elementOf(u32 access) const { return elements_[access]; }
    /// One for each cell of the outline's length.
    std::vector<u32> cellsOf(u32 region, u32 time) const;
    /// Whether each key could be followed, also among equal ones.
    bool isCertain() const { return isCertain_; }
    /// The cells of a shared array that make its tile: those of keys, and of the padding that keys are compared with.
    Range tileOf(u32 array) const;
    /// The order of the keys, as a number. Padding comes last.
    u64 rankOf(u32 element) const;

private:
    struct RegionState {
        std::vector<u32> cells;
        /// By key: how many cells have it.
        std::vector<u32> counts;
    };

    /// The keys with one value, as indices into `byValue_`.
    Range keysWith(u32 array, u64 bits) const;
    bool isElementOf(u32 element, u32 array, u64 bits) const;
    u32 addOdd(OddElement odd, u64 bits);
    u32 paddingAt(u32 column, u64 bits);
    u32 nameValue(u32 array, u32 column, u64 bits, bool mayBePadding);
    std::vector<u32> nameByValue(u32 region, u32 time, const std::function<u32(u32, u64)>& nameOther) const;
    void put(u32 region, u32 column, u32 element);
    void keep(u32 region, Range columns, u32 time);
    void nameTransfers(u32 afterPass);
    void nameAccess(u32 number);
    void nameLaunch(u32 pass);
    void tellCopiesApart(u32 region, bool isShown);
    void findTiles();

    const Capture& capture_;
    const ArrayHistory& history_;
    const CapturedSort& sort_;
    const KeyTrail& trail_;
    Outline& outline_;

    /// The keys by their bits, and for a quick search where each bucket of the hash's top bits starts.
    std::vector<u32> byValue_;
    std::vector<u32> bucketStarts_;
    u32 bucketShift_ = 63;
    /// By odd element.
    std::vector<u64> oddBits_;
    std::unordered_map<u64, u32> foreign_;
    std::unordered_map<u32, u32> paddings_;
    u32 unknown_ = none;

    std::vector<u32> elements_;
    std::vector<RegionState> regions_;
    std::map<std::pair<u32, u32>, std::vector<u32>> tiles_;
    std::map<u32, Range> tileCells_;
    /// Of the running launch, by region: each store's column and access.
    std::map<u32, std::vector<std::pair<u32, u32>>> stores_;
    /// The elements of each region up to `namedUntil_`, as bytes.
    std::deque<std::vector<u32>> kept_;
    ArrayHistory named_;
    u32 namedUntil_ = 0;
    bool isCertain_ = true;
};

} // namespace sortscope
