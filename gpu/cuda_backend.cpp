#include "gpu/cuda_backend.h"

#include "core/base/error.h"
#include "core/sorts/plan/backend_interface.h"
#include "gpu/cuda_kernels.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <shared_mutex>
#include <unordered_set>

namespace sortscope {
namespace {

/// Copies go through pinned memory in pieces of up to this size, at the full speed of the bus.
constexpr u64 stagingBytes = 32 << 20;
constexpr int oldestArchitecture = 75;

/// All backends of the process feed one stream. Whatever is being timed holds this alone, so that no other thread's
/// work gets between its start and its end.
std::shared_mutex streamMutex;

/// For a call that may put work on the stream, or wait for it.
template <class Function, class... Arguments>
cudaError_t untimed(Function function, Arguments... arguments) {
    const std::shared_lock lock(streamMutex);
    return function(arguments...);
}

template <class Handle, cudaError_t (*Destroy)(Handle*)>
struct Destroyer {
    // A failure here has already been reported by the call that broke the context.
    void operator()(Handle* handle) const { static_cast<void>(untimed(Destroy, handle)); }
};
using EventHandle = std::unique_ptr<CUevent_st, Destroyer<CUevent_st, cudaEventDestroy>>;
using PinnedMemory = std::unique_ptr<void, Destroyer<void, cudaFreeHost>>;

EventHandle createEvent() {
    cudaEvent_t event = nullptr;
    checkCuda(cudaEventCreate(&event), "starting");
    return EventHandle(event);
}

/// The name of the first GPU. Throws DeviceError, with what to do about it, where none can be used.
std::string usableDevice() {
    int driver = 0;
    checkCuda(cudaDriverGetVersion(&driver), "starting");
    if (driver == 0)
        throw DeviceError("no NVIDIA driver is installed");
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver)
        throw DeviceError(fmt::format("the NVIDIA driver supports CUDA {}.{}, and this build needs {}", driver / 1000,
                                      driver % 1000 / 10, CUDART_VERSION / 1000));
    if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0))
        throw DeviceError("the NVIDIA driver sees no GPU");
    checkCuda(status, "starting");

    cudaDeviceProp properties{};
    checkCuda(cudaGetDeviceProperties(&properties, 0), "starting");
    if (properties.major * 10 + properties.minor < oldestArchitecture)
        throw DeviceError(fmt::format("the {} has compute capability {}.{}, and sortscope needs 7.5", properties.name,
                                      properties.major, properties.minor));
    return properties.name;
}

class CudaBackend final : public Backend {
public:
    CudaBackend() {
        addPlainCudaKernels(kernels_);
        addProbedCudaKernels(kernels_);
        // Loading them now keeps it out of the first timings, and shows before a lecture whether the card can run them.
        for (const auto& kernel : kernels_)
            prepare(kernel.second.plain);
        cudaFuncAttributes attributes{};
        checkCuda(cudaFuncGetAttributes(&attributes, kernels_.begin()->second.plain), "loading a kernel");
        canStartEarly_ = attributes.ptxVersion >= 90;
    }

    const BackendInfo& info() const override { return info_; }

    u64 freeBytes() override {
        std::size_t free = 0;
        std::size_t total = 0;
        checkCuda(untimed(cudaMemGetInfo, &free, &total), "reporting its memory");
        return free;
    }

    void* allocate(u64 size) override {
        void* memory = nullptr;
        checkCuda(untimed([&] { return cudaMalloc(&memory, size); }), "allocating memory");
        return memory;
    }

    void release(void* memory, u64 /*size*/) noexcept override { Destroyer<void, cudaFree>()(memory); }

    void fill(void* memory, u8 byte, u64 size) override {
        if (size > 0)
            checkCuda(untimed(cudaMemsetAsync, memory, byte, size, nullptr), "clearing a buffer");
    }

    void copy(void* to, const void* from, u64 size) override {
        if (size > 0)
            checkCuda(untimed(cudaMemcpyAsync, to, from, size, cudaMemcpyDeviceToDevice, nullptr), "copying a buffer");
    }

    void read(const void* memory, u64 size, const Reader& reader) override {
        inPinnedPieces(size, [&](void* pinned, u64 offset, u64 piece) {
            {
                const std::shared_lock lock(streamMutex);
                copyBack(pinned, memory, offset, piece);
            }
            reader(pinned, offset, piece);
        });
    }

    std::optional<double> timeRead(const void* memory, u64 size) override {
        std::chrono::duration<double, std::milli> taken{};
        inPinnedPieces(size, [&](void* pinned, u64 offset, u64 piece) {
            const std::scoped_lock alone(streamMutex);
            checkCuda(cudaDeviceSynchronize(), "running a kernel");
            const auto start = std::chrono::steady_clock::now();
            copyBack(pinned, memory, offset, piece);
            taken += std::chrono::steady_clock::now() - start;
        });
        return taken.count();
    }

    void write(void* memory, u64 size, const Writer& writer) override {
        inPinnedPieces(size, [&](void* pinned, u64 offset, u64 piece) {
            writer(pinned, offset, piece);
            checkCuda(
                untimed(cudaMemcpy, static_cast<std::byte*>(memory) + offset, pinned, piece, cudaMemcpyHostToDevice),
                "receiving data");
        });
    }

    void launch(const Launch& launch) override {
        const std::shared_lock lock(streamMutex);
        start(kernels_.at(launch.kernel).plain, launch, launch.shape.blocks, &launch.backwards, canStartEarly_);
    }

    double timeLaunch(const Launch& launch) override {
        const std::scoped_lock lock(mutex_);
        {
            const std::scoped_lock alone(streamMutex);
            checkCuda(cudaEventRecord(started_.get()), "timing a kernel");
            start(kernels_.at(launch.kernel).plain, launch, launch.shape.blocks, &launch.backwards);
            checkCuda(cudaEventRecord(ended_.get()), "timing a kernel");
        }
        checkCuda(cudaEventSynchronize(ended_.get()), "running a kernel");
        float milliseconds = 0;
        checkCuda(cudaEventElapsedTime(&milliseconds, started_.get(), ended_.get()), "timing a kernel");
        return milliseconds;
    }

    void launchProbed(const Launch& launch, const Recorder& recorder) override {
        const std::scoped_lock lock(mutex_);
        const void* function = kernels_.at(launch.kernel).probed;
        prepare(function);
        const std::shared_lock onStream(streamMutex);
        start(function, launch, recorder.blockCount, &recorder);
    }

    void finish() override { checkCuda(cudaDeviceSynchronize(), "running a kernel"); }

private:
    /// Loads a kernel, and lets it have more than the default 48 KiB of shared memory.
    void prepare(const void* function) {
        if (!prepared_.insert(function).second)
            return;
        const std::shared_lock lock(streamMutex);
        cudaFuncAttributes attributes{};
        checkCuda(cudaFuncGetAttributes(&attributes, function), "loading a kernel");
        const auto dynamicBytes = static_cast<int>(maxSharedBytes - attributes.sharedSizeBytes);
        checkCuda(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, dynamicBytes),
                  "loading a kernel");
    }

    static void start(const void* function, const Launch& launch, u32 blocks, const void* secondArgument,
                      bool startsEarly = false) {
        void* arguments[] = {const_cast<void*>(launch.arguments.get()), const_cast<void*>(secondArgument)};
        cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
        early.val.programmaticStreamSerializationAllowed = 1;
        const cudaLaunchConfig_t config{blocks, launch.shape.threads, launch.shape.sharedBytes, nullptr,
                                        &early, startsEarly ? 1U : 0U};
        checkCuda(cudaLaunchKernelExC(&config, function, arguments), "launching a kernel");
    }

    static void copyBack(void* pinned, const void* memory, u64 offset, u64 size) {
        checkCuda(cudaMemcpy(pinned, static_cast<const std::byte*>(memory) + offset, size, cudaMemcpyDeviceToHost),
                  "copying results back");
    }

    void inPinnedPieces(u64 size, const auto& transfer) {
        const std::scoped_lock lock(mutex_);
        for (u64 offset = 0; offset < size; offset += stagingBytes)
            transfer(staging_.get(), offset, std::min(stagingBytes, size - offset));
    }

    static PinnedMemory allocateStaging() {
        void* memory = nullptr;
        checkCuda(untimed([&] { return cudaMallocHost(&memory, stagingBytes); }), "pinning host memory");
        return PinnedMemory(memory);
    }

    BackendInfo info_{BackendKind::Cuda, usableDevice()};
    CudaKernels kernels_;
    /// Code for sm_90 and later waits for the launch before it by itself, which closes the gap between the two.
    bool canStartEarly_ = false;
    std::mutex mutex_;
    std::unordered_set<const void*> prepared_;
    EventHandle started_ = createEvent();
    EventHandle ended_ = createEvent();
    PinnedMemory staging_ = allocateStaging();
};

} // namespace

void checkCuda(cudaError_t status, const char* doing) {
    if (status == cudaSuccess)
        return;
    // Clears an error that the context survives, such as running out of memory.
    static_cast<void>(cudaGetLastError());
    if (status == cudaErrorUnsupportedPtxVersion || status == cudaErrorNoKernelImageForDevice)
        throw DeviceError("this build has no code that this card and driver can run; delete build/ and build it on "
                          "this machine, or update the NVIDIA driver");
    throw DeviceError(fmt::format("the GPU failed while {}: {}", doing, cudaGetErrorString(status)));
}

std::shared_ptr<Backend> openCudaBackend() {
    return std::make_shared<CudaBackend>();
}

} // namespace sortscope
