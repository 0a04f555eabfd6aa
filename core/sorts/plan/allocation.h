#pragma once

#include "core/sorts/plan/backend_interface.h"

namespace sortscope {

/// Owns memory on a backend, which must outlive it.
class Allocation {
public:
    Allocation() = default;
    /// Throws DeviceError or SystemError, before allocating, if it does not fit.
    Allocation(Backend& backend, u64 size);

    template <class T = std::byte>
    T* data() const {
        return static_cast<T*>(memory_.get());
    }
    u64 size() const { return memory_ ? memory_.get_deleter().size : 0; }

    /// Makes it at least this large. The content is not kept.
    void reserve(Backend& backend, u64 size);

private:
    struct Release {
        Backend* backend;
        u64 size;
        void operator()(void* memory) const { backend->release(memory, size); }
    };
    std::unique_ptr<void, Release> memory_{nullptr, Release{nullptr, 0}};
};

/// Throws what an Allocation of this size would.
void requireMemory(Backend& backend, u64 size);

void upload(Backend& backend, void* to, const void* from, u64 size);
void download(Backend& backend, void* to, const void* from, u64 size);

template <class T>
std::vector<T> download(Backend& backend, const T* from, std::size_t count) {
    std::vector<T> values(count);
    download(backend, values.data(), from, count * sizeof(T));
    return values;
}

} // namespace sortscope
