#pragma once

#include "core/keys/dataset.h"

namespace sortscope {

/// What the symbol of a kernel tells.
struct KernelName {
    explicit KernelName(const std::string& symbol);

    /// Without its namespaces, template arguments and parameters.
    std::string readable;
    /// Those of its template arguments and parameters, in their order.
    std::vector<KeyType> types;
    /// It is from Thrust, CUB, PyTorch, CuPy or their like, and not the user's own.
    bool isFromLibrary = false;
    bool hasHalfFloats = false;
};

} // namespace sortscope
