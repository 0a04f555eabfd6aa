#pragma once

#include "core/base/error.h"
#include "core/sorts/cpu/cpu_backend.h"
#include "core/sorts/plan/backend_interface.h"

#include <atomic>

namespace sortscope::test {

/// Poses as a GPU, on top of another backend, until it is told to break. Like a lost CUDA context, it then stays
/// broken.
class FaultyBackend final : public Backend {
public:
    explicit FaultyBackend(std::shared_ptr<Backend> inner = openCpuBackend()) : inner_(std::move(inner)) {}

    /// May be called from any thread.
    void failAfterLaunches(long launches) { launchesLeft_ = launches; }
    long launches() const { return launches_; }
    u64 bytes() const { return bytes_; }
    /// The most memory that was allocated at once.
    u64 peakBytes() const { return peakBytes_; }

    /// The memory that other programs leave to it.
    u64 capacity = ~u64{0};

    const BackendInfo& info() const override { return info_; }
    u64 freeBytes() override { return std::min(working().freeBytes(), capacity - std::min<u64>(capacity, bytes_)); }
    void* allocate(u64 size) override {
        void* memory = working().allocate(size);
        peakBytes_ = std::max(peakBytes_.load(), bytes_ += size);
        return memory;
    }
    void release(void* memory, u64 size) noexcept override {
        bytes_ -= size;
        inner_->release(memory, size);
    }
    void fill(void* memory, u8 byte, u64 size) override { working().fill(memory, byte, size); }
    void copy(void* to, const void* from, u64 size) override { working().copy(to, from, size); }
    void read(const void* memory, u64 size, const Reader& reader) override { working().read(memory, size, reader); }
    void write(void* memory, u64 size, const Writer& writer) override { working().write(memory, size, writer); }
    std::optional<double> timeRead(const void* memory, u64 size) override { return working().timeRead(memory, size); }
    void launch(const Launch& launch) override { launching().launch(launch); }
    double timeLaunch(const Launch& launch) override { return launching().timeLaunch(launch); }
    void launchProbed(const Launch& launch, const Recorder& recorder) override {
        launching().launchProbed(launch, recorder);
    }
    void finish() override { working().finish(); }

private:
    Backend& working() {
        if (launchesLeft_ < 0)
            throw DeviceError("the GPU failed while running a kernel: injected fault");
        return *inner_;
    }

    Backend& launching() {
        --launchesLeft_;
        ++launches_;
        return working();
    }

    std::shared_ptr<Backend> inner_;
    BackendInfo info_{BackendKind::Cuda, "test double"};
    std::atomic<long> launchesLeft_ = 1L << 30;
    std::atomic<long> launches_ = 0;
    std::atomic<u64> bytes_ = 0;
    std::atomic<u64> peakBytes_ = 0;
};

} // namespace sortscope::test
