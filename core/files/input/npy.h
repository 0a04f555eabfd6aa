#pragma once

#include "core/files/input/raw_input.h"
#include "core/keys/dataset.h"

namespace sortscope {

struct NpyArray {
    std::vector<u64> shape;
    /// Row by row, in this machine's byte order, however the file had them.
    Dataset values;
};

/// The name of a type in a header, without the byte order: "i4".
std::string npyTypeCode(KeyType type);

bool isNpy(const RawInput& source);

/// Reads a NumPy file of integers or floats with up to two dimensions. Throws InputError.
NpyArray readNpy(const RawInput& source);

} // namespace sortscope
