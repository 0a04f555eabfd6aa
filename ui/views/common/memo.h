#pragma once

#include <memory>
#include <mutex>

namespace sortscope {

/// Keeps the last value computed, so that the frames of one animation share it. Safe on any thread.
template <class Key, class Value>
class Memo {
public:
    template <class Compute>
    std::shared_ptr<const Value> get(const Key& key, const Compute& compute) const {
        const std::scoped_lock lock(mutex_);
        if (!value_ || !(key_ == key)) {
            value_ = std::make_shared<const Value>(compute());
            key_ = key;
        }
        return value_;
    }

private:
    mutable std::mutex mutex_;
    mutable Key key_{};
    mutable std::shared_ptr<const Value> value_;
};

} // namespace sortscope
