#include "core/sorts/plan/allocation.h"

#include "core/base/error.h"

#include <fmt/format.h>

namespace sortscope {

const BackendInfo& describe(const Backend& backend) {
    return backend.info();
}

void requireMemory(Backend& backend, u64 size) {
    // Asking a GPU takes longer than a small allocation, which fails as clearly.
    constexpr u64 mebibyte = 1 << 20;
    if (size < 16 * mebibyte)
        return;
    const u64 free = backend.freeBytes();
    if (size <= free)
        return;
    const std::string amounts =
        fmt::format("this run needs {} MiB more, and {} MiB are free", size / mebibyte, free / mebibyte);
    if (backend.info().kind == BackendKind::Cuda)
        throw DeviceError(fmt::format("not enough memory on the {}: {}", backend.info().device, amounts));
    throw SystemError("not enough memory: " + amounts);
}

Allocation::Allocation(Backend& backend, u64 size) {
    if (size == 0)
        return;
    requireMemory(backend, size);
    memory_ = {backend.allocate(size), Release{&backend, size}};
}

void Allocation::reserve(Backend& backend, u64 size) {
    if (size <= this->size())
        return;
    memory_.reset();
    *this = Allocation(backend, size);
}

void upload(Backend& backend, void* to, const void* from, u64 size) {
    backend.write(to, size, [&](void* bytes, u64 offset, u64 piece) {
        std::memcpy(bytes, static_cast<const std::byte*>(from) + offset, piece);
    });
}

void download(Backend& backend, void* to, const void* from, u64 size) {
    backend.read(from, size, [&](const void* bytes, u64 offset, u64 piece) {
        std::memcpy(static_cast<std::byte*>(to) + offset, bytes, piece);
    });
}

} // namespace sortscope
