#pragma once

#include "core/model/outline.h"
#include "core/recorded/keys/trail.h"
#include "core/recorded/play/key_index.h"

#include <deque>
#include <mutex>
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
    /// The two loads of a comparison. Where keys are read through indices, they are the loads of the indices.
    std::pair<u32, u32> operandsOf(const Access& comparison) const;
    /// One for each cell of the outline's length.
    std::vector<u32> cellsOf(u32 region, u32 time) const;
    /// Whether each key could be followed, also among equal ones.
    bool isCertain() const { return isCertain_; }
    /// The order of the keys, as a number. Padding comes last.
    u64 rankOf(u32 element) const;

private:
    struct RegionState {
        std::vector<u32> cells;
        /// By key: how many cells have it.
        std::vector<u32> counts;
    };

    struct Overwrite {
        u32 access = none;
        u32 region = none;
        u32 column = 0;
        u32 former = none;
    };

    void leaveRestToValues();
    const KeyIndex& index() const;
    /// The keys with one value, as places in index().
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
    void nameStore(u32 number, u32 region, u32 column, u32 element);
    void nameLaunch(u32 pass);
    void tellCopiesApart(u32 region, bool isShown);

    const Capture& capture_;
    const ArrayHistory& history_;
    const CapturedSort& sort_;
    const KeyTrail& trail_;
    Outline& outline_;

    /// Made when it is first needed, which for a summary it is not.
    mutable std::optional<KeyIndex> index_;
    mutable std::once_flag isIndexed_;
    /// By odd element.
    std::vector<u64> oddBits_;
    std::unordered_map<u64, u32> foreign_;
    std::unordered_map<u32, u32> paddings_;
    u32 unknown_ = none;

    std::vector<u32> elements_;
    std::vector<RegionState> regions_;
    std::map<std::pair<u32, u32>, std::vector<u32>> tiles_;
    /// Of the running launch, by region: each store's column and access.
    std::map<u32, std::vector<std::pair<u32, u32>>> stores_;
    Overwrite latestStore_;
    /// The elements of each region up to `namedUntil_`, as bytes.
    std::deque<std::vector<u32>> kept_;
    ArrayHistory named_;
    u32 namedUntil_ = 0;
    bool isCertain_ = true;
};

} // namespace sortscope
