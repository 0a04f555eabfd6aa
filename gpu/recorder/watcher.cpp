#include "gpu/recorder/watcher.h"

#include "gpu/recorder/kernel_clock.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace sortscope::watched {
namespace {

/// A sort's scans and copies have other names.
constexpr u32 followedAfterNamed = 8;
constexpr u32 mostCopies = 1 << 20;

bool mentions(const char* symbol, const char* word) {
    return strcasestr(symbol, word) != nullptr;
}

bool speaksOfSorting(const char* symbol) {
    constexpr std::array words = {"sort",    "radix",    "bitonic", "merge",    "batcher",
                                  "oddeven", "odd_even", "evenodd", "even_odd", "quick"};
    return std::ranges::any_of(words, [&](const char* word) { return mentions(symbol, word); });
}

/// As in a LaunchRecord.
std::string parametersOf(const LaunchCall& call) {
    const char* packed = nullptr;
    for (void** entry = call.extra; entry && *entry != CU_LAUNCH_PARAM_END; entry += 2)
        if (*entry == CU_LAUNCH_PARAM_BUFFER_POINTER)
            packed = static_cast<const char*>(entry[1]);
    // The runtime passes a CUkernel where the driver's header has a CUfunction.
    const auto describe = [&](std::size_t index, std::size_t& offset, std::size_t& size) {
        return cuFuncGetParamInfo(call.function, index, &offset, &size) == CUDA_SUCCESS ||
               cuKernelGetParamInfo(reinterpret_cast<CUkernel>(call.function), index, &offset, &size) == CUDA_SUCCESS;
    };
    std::string all;
    for (std::size_t index = 0, offset = 0, size = 0; (packed || call.parameters) && describe(index, offset, size);
         ++index) {
        const auto bytes = static_cast<u32>(size);
        all.append(reinterpret_cast<const char*>(&bytes), sizeof bytes);
        all.append(packed ? packed + offset : static_cast<const char*>(call.parameters[index]), bytes);
    }
    return all;
}

/// Those that are large enough to be addresses.
std::vector<u64> wordsOf(std::string_view parameters) {
    std::vector<u64> words;
    for (u32 bytes = 0; !parameters.empty(); parameters.remove_prefix(bytes)) {
        std::memcpy(&bytes, parameters.data(), sizeof bytes);
        parameters.remove_prefix(sizeof bytes);
        for (u32 offset = 0; offset + sizeof(u64) <= bytes; offset += sizeof(u64)) {
            u64 word = 0;
            std::memcpy(&word, &parameters[offset], sizeof word);
            if (word > none)
                words.push_back(word);
        }
    }
    return words;
}

} // namespace

bool Watcher::isOnOwnDevice(const LaunchCall& call) {
    if (!devices_.contains(call.contextNumber))
        side_.call([&] {
            check(cuCtxSetCurrent(call.context), "cannot use the program's context");
            check(cuCtxGetDevice(&devices_[call.contextNumber]), "cannot find the GPU");
            if (ownDevice_)
                return;
            ownDevice_ = devices_[call.contextNumber];
            auto& name = log_.header().device;
            check(cuDeviceGetName(name.data(), name.size() - 1, *ownDevice_), "cannot find the GPU");
        });
    return devices_[call.contextNumber] == ownDevice_;
}

Watcher::Plan Watcher::planFor(const LaunchCall& call) {
    if (std::ranges::count(captured_, call.stream) > 0)
        return Plan::Captured;
    if (!captured_.empty() || !call.context)
        return Plan::Skip;
    if (!isOnOwnDevice(call))
        return Plan::OtherDevice;
    isNamed_ = kernel_.empty() ? speaksOfSorting(call.symbol) : mentions(call.symbol, kernel_.c_str());
    sinceNamed_ = isNamed_ ? 0 : sinceNamed_ + (sinceNamed_ != none);
    const bool hasRoom = others_ < mostOthers && otherBytes_ < mostOtherBytes;
    return isNamed_ || (kernel_.empty() && (hasRoom || sinceNamed_ <= followedAfterNamed)) ? Plan::Follow : Plan::Skip;
}

void Watcher::waitForDevice(const char* doing) {
    side_.call(
        [context = call_.context, doing] {
            check(cuCtxSetCurrent(context), "cannot use the program's context");
            check(cuCtxSynchronize(), doing);
        },
        patienceSeconds);
}

void Watcher::beforeLaunch(const LaunchCall& call) {
    call_ = call;
    plan_ = Plan::Skip;
    const Plan plan = planFor(call);
    if (plan == Plan::Follow) {
        if (followed_ >= mostFollowed)
            throw Failure{Stop::Full};
        bytesBefore_ = log_.bytes();
        waitForDevice("the GPU has failed");
        side_.call([&] {
            if (skipped_ > 0) {
                log_.add(RecordKind::Gap, GapRecord{std::exchange(skipped_, 0)});
                ++followed_;
            }
            parameters_ = call.function ? parametersOf(call) : "";
            surveyor_.aim(wordsOf(parameters_));
            surveyor_.survey(call.contextNumber);
        });
        timeLaunch(call.correlation);
    }
    plan_ = plan;
}

void Watcher::afterLaunch(bool hasStarted) {
    if (!hasStarted || plan_ == Plan::Captured)
        return;
    Header& header = log_.header();
    ++header.launches;
    header.onOtherDevices += plan_ == Plan::OtherDevice;
    if (plan_ != Plan::Follow) {
        skipped_ += plan_ == Plan::Skip;
        return;
    }
    const std::string symbol = call_.symbol;
    log_.add(RecordKind::Launch,
             LaunchRecord{header.launches, call_.grid, call_.block, call_.sharedBytes, call_.function == nullptr,
                          isNamed_, symbol.size()},
             symbol + parameters_);
    waitForDevice("the kernel failed");
    side_.call([&] {
        const u64 nanoseconds = launchNanoseconds();
        surveyor_.survey(call_.contextNumber);
        log_.add(RecordKind::LaunchEnd, LaunchEndRecord{nanoseconds});
    });
    ++followed_;
    others_ += !isNamed_;
    otherBytes_ += isNamed_ ? 0 : log_.bytes() - bytesBefore_;
}

void Watcher::endCapture(CUstream stream) {
    if (const auto found = std::ranges::find(captured_, stream); found != captured_.end())
        captured_.erase(found);
}

void Watcher::afterCopy(const CopyRecord& copy) {
    if (!captured_.empty() || copy.bytes == 0)
        return;
    surveyor_.remember(copy.to);
    if (++copies_ <= mostCopies)
        log_.add(RecordKind::Copy, copy);
}

} // namespace sortscope::watched
