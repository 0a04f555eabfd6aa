#pragma once

#include "core/keys/dataset.h"

#include <mutex>

namespace sortscope {

/// Keys that a lesson names by their recipe. They take time and memory only while some thread uses them.
class GeneratedKeys {
public:
    /// An empty `name` stands for the one that generate() gives.
    GeneratedKeys(KeyRecipe keyRecipe, std::string name, std::optional<u64> checksum)
        : recipe(std::move(keyRecipe)), name_(std::move(name)), checksum_(checksum) {}

    /// Throws InputError if they do not match their checksum.
    std::shared_ptr<const Dataset> get() const;
    /// Whether get() would return at once.
    bool areAtHand() const;

    const KeyRecipe recipe;

private:
    std::string name_;
    std::optional<u64> checksum_;
    mutable std::mutex mutex_;
    mutable std::weak_ptr<const Dataset> inUse_;
};

} // namespace sortscope
