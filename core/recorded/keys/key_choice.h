#pragma once

#include "core/keys/dataset.h"

#include <map>
#include <optional>

namespace sortscope {

/// The user's corrections of what was found unaided. What is empty stays as it was found.
struct KeyChoice {
    /// The array that the keys start in, by its name in the source.
    std::string array;
    /// Show no keys at all, and every array as a table.
    bool hasNoKeys = false;
    std::optional<KeyType> type;
    /// Of the key in a struct, in bytes.
    std::optional<u32> offset;
    /// Which of the program's sorts to show, from 1.
    std::optional<u32> sort;
    /// Other names for arrays, by their names in the source.
    std::map<std::string, std::string> names;

    bool operator==(const KeyChoice&) const = default;
};

} // namespace sortscope
