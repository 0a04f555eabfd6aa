#pragma once

#include "core/base/error.h"
#include "core/base/ints.h"

#include <functional>

namespace sortscope {

/// How long work says where it is, and learns that it should stop.
class Progress {
public:
    /// Returns false to cancel. A total of 0 means that it is not known.
    using Listener = std::function<bool(u64 done, u64 total)>;

    Progress() = default;
    explicit Progress(Listener listener) : listener_(std::move(listener)) {}

    /// Throws Cancelled if the work is no longer wanted.
    void report(u64 done, u64 total) const {
        if (listener_ && !listener_(done, total))
            throw Cancelled();
    }

private:
    Listener listener_;
};

} // namespace sortscope
