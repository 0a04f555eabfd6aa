#pragma once

#include "core/recorded/keys/key_choice.h"
#include "core/recorded/keys/key_field.h"

namespace sortscope {

/// Cells of an array at one time. They are counted in a KeyField's strides.
struct Snippet {
    u32 array = none;
    Range cells;
    u32 time = 0;
};

/// One set of keys on its way through a program.
struct CapturedSort {
    KeyField field;
    /// With any padding that the host added.
    Snippet input;
    /// Without it.
    KeyBits keys;
    /// Of the launches from the input up to the next sort.
    Range passes;

    /// Empty if the program stopped before it had one.
    std::optional<Snippet> result;
    /// The keys stay where they are, and the result holds their indices, as 4-byte integers.
    bool sortsIndices = false;
    /// The copy that fetched the result, or null.
    const Transfer* download = nullptr;
    bool isPermutation = false;
    /// In either direction.
    bool isSorted = false;
    bool descending = false;
    /// The program says or shows that it is a sort, and not a transpose or a filter.
    bool isMeantToSort = false;

    /// Its launches say where the keys stand: see NotedSort.
    bool isNoted = false;

    /// Equal cells at the end are padding if the host leaves them behind, or if several have their type's greatest
    /// value. `fetchedCells` is `none` without a download.
    void dropPadding(u32 fetchedCells);
    u32 n() const { return static_cast<u32>(keys.size()); }
    /// That of the arrays whose cells change places.
    KeyField movingField() const { return sortsIndices ? KeyField{KeyType::UInt32} : field; }
    /// The result's keys. An index past the last gives a key of 0.
    KeyBits resultKeys(const ArrayHistory& history) const;
};

/// In their order. Keys are found by content: what went to the device, and came back with the same values. Throws
/// InputError for a choice that the capture does not allow.
std::vector<CapturedSort> findSorts(const Capture& capture, const ArrayHistory& history, const KeyChoice& choice);

} // namespace sortscope
