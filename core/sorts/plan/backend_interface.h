#pragma once

#include "core/model/outline.h"
#include "core/sorts/kernels/probe.h"

#include <functional>
#include <typeindex>

namespace sortscope {

/// A kernel with its arguments and its grid. A backend finds the code by the kernel's type.
struct Launch {
    std::type_index kernel = typeid(void);
    std::shared_ptr<const void> arguments;
    LaunchShape shape;
    /// Starts with the last block. Blocks are independent, and what the pass before touched last is still in cache.
    bool backwards = false;
    /// Too little work to be worth waking another CPU core, which would then be most of its time.
    bool isBrief = false;

    template <class Kernel>
    static Launch of(const Kernel& kernel, LaunchShape shape) {
        return {typeid(Kernel), std::make_shared<Kernel>(kernel), shape};
    }
};

/// Memory and launches, in the order in which they are asked for. Runs on several threads may share one.
/// A GPU backend throws DeviceError from any call.
class Backend {
public:
    /// Is handed host memory that is valid during the call, and the offset that it starts at.
    using Reader = std::function<void(const void* bytes, u64 offset, u64 size)>;
    using Writer = std::function<void(void* bytes, u64 offset, u64 size)>;

    virtual ~Backend() = default;

    virtual const BackendInfo& info() const = 0;

    virtual u64 freeBytes() = 0;
    /// The part of that which can be taken without pushing anything else out.
    virtual u64 spareBytes() { return freeBytes(); }
    virtual void* allocate(u64 size) = 0;
    virtual void release(void* memory, u64 size) noexcept = 0;

    virtual void fill(void* memory, u8 byte, u64 size) = 0;
    virtual void copy(void* to, const void* from, u64 size) = 0;
    /// These two may call back several times, with pieces that are multiples of 16 bytes, but for the last.
    virtual void read(const void* memory, u64 size, const Reader& reader) = 0;
    virtual void write(void* memory, u64 size, const Writer& writer) = 0;

    /// The milliseconds that a read takes, where it is a copy.
    virtual std::optional<double> timeRead(const void* /*memory*/, u64 /*size*/) { return std::nullopt; }

    /// May return before the kernel ends.
    virtual void launch(const Launch& launch) = 0;
    /// Waits for the kernel, and returns its milliseconds. No other thread's launch is part of them.
    virtual double timeLaunch(const Launch& launch) = 0;
    virtual void launchProbed(const Launch& launch, const Recorder& recorder) = 0;
    /// Waits for everything asked for so far.
    virtual void finish() = 0;
};

} // namespace sortscope
