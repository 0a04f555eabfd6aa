#pragma once

#include "emulator/compile/module.h"

#include <map>
#include <set>

namespace sortscope::emulated {

/// Builds, beside a function's values, their tags: which load each came from. A tag follows its value through branches,
/// casts and calls, and arithmetic ends it. That is how a stored key is known for the same element, even among equals.
class Tags {
public:
    Tags(const Module& module, Value function, bool isKernel)
        : module_(module), function_(function), isKernel_(isKernel) {}

    /// The load's address is now what this call of the emulator returns.
    void noteLoad(Value load, Value hook) { hooks_[load] = hook; }

    bool mayHaveTag(Value value) const;
    /// Moves the builder.
    Value of(Value value);

    /// Whether a function reads its arguments' tags, and leaves that of its result.
    static bool passesTags(Value callee);

private:
    bool mayHaveTag(Value value, std::set<Value>& seen) const;
    Value ofMerge(Value merge);
    Value ofCall(Value call);

    const Module& module_;
    Value function_;
    bool isKernel_;
    std::map<Value, Value> hooks_;
    std::map<Value, Value> known_;
};

/// An integer of at least a byte, or a float.
bool isNumber(Value value);

} // namespace sortscope::emulated
