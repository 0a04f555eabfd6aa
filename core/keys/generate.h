#pragma once

#include "core/keys/dataset.h"

namespace sortscope {

struct InputShape {
    std::string_view name;
    std::string_view description;
};

std::span<const InputShape> inputShapes();

/// The same keys on every platform for the same arguments. Throws InputError for an unknown shape or too large an n.
Dataset generate(std::string_view shape, u64 n, KeyType type = KeyType::Int32, u64 seed = 1);

} // namespace sortscope
