#pragma once

#include "core/base/ints.h"

#include <algorithm>
#include <list>

namespace sortscope {

/// Keeps the results that were last asked for, as far as a number of bytes allows.
template <class Key, class Value>
class RecentResults {
public:
    void setLimit(u64 bytes) {
        limit_ = bytes;
        trim();
    }

    /// Valid until the next call.
    const Value* find(const Key& key) {
        const auto found = std::ranges::find(entries_, key, &Entry::key);
        if (found == entries_.end())
            return nullptr;
        entries_.splice(entries_.begin(), entries_, found);
        return &found->value;
    }

    bool hasRoomFor(u64 bytes) const { return bytes < limit_; }

    void add(Key key, Value value, u64 bytes) {
        entries_.push_front({std::move(key), std::move(value), bytes});
        bytes_ += bytes;
        trim();
    }

private:
    struct Entry {
        Key key;
        Value value;
        u64 bytes;
    };
    /// A search goes through them all.
    static constexpr std::size_t mostEntries = 4096;

    void trim() {
        for (; bytes_ > limit_ || entries_.size() > mostEntries; entries_.pop_back())
            bytes_ -= entries_.back().bytes;
    }

    std::list<Entry> entries_;
    u64 bytes_ = 0;
    u64 limit_ = 0;
};

} // namespace sortscope
