#pragma once

#include "core/keys/key_scale.h"
#include "core/sorts/kernels/code_scale.h"

#include <memory>

namespace sortscope {

/// 4 or 8: the size of the codes for a key type.
u32 codeBytes(KeyType type);

/// Maps keys to unsigned codes that ascend in the order that is asked for. -0 gets the code of +0, and every NaN the
/// last code but one. Kernels only ever compare codes.
class Encoding {
public:
    /// With `padded`, no key gets the greatest code, so that padding ranks strictly after even the largest integer.
    Encoding(std::shared_ptr<const Dataset> data, bool descending, bool padded);

    /// Writes the Items for a range of indices. Those past the keys are padding.
    void encode(Range indices, void* items) const;
    /// The code of one key, where there is no padding.
    u64 code(u32 origin) const;

    const KeyScale& keyScale() const { return keyScale_; }
    const CodeScale& codeScale() const { return codeScale_; }

    /// An integer's own bits are its code XOR this. 0 for floats.
    u64 valueMask() const { return valueMask_; }
    /// The bits in which any two codes differ.
    u64 differingBits() const { return differingBits_; }

private:
    template <class Key>
    void survey(const std::vector<Key>& keys, bool descending, bool padded);

    std::shared_ptr<const Dataset> data_;
    KeyScale keyScale_;
    CodeScale codeScale_;
    u64 valueMask_ = 0;
    u64 differingBits_ = 0;
};

} // namespace sortscope
