#include "gpu/recorder/kernel_clock.h"

#include "gpu/recorder/log_file.h"

#include <atomic>
#include <cstdlib>

namespace sortscope::watched {
namespace {

constexpr std::size_t activityBufferBytes = 1 << 16;

std::atomic<u32> timedCorrelation = 0;
std::atomic<u64> timedNanoseconds = 0;

void CUPTIAPI giveActivityBuffer(u8** buffer, std::size_t* bytes, std::size_t* mostRecords) {
    // malloc gives the 8-byte alignment that CUPTI asks for.
    *buffer = static_cast<u8*>(std::malloc(activityBufferBytes));
    *bytes = *buffer ? activityBufferBytes : 0;
    *mostRecords = 0;
}

void CUPTIAPI takeActivityBuffer(CUcontext /*context*/, u32 /*stream*/, u8* buffer, std::size_t /*bytes*/,
                                 std::size_t validBytes) {
    for (CUpti_Activity* record = nullptr; cuptiActivityGetNextRecord(buffer, validBytes, &record) == CUPTI_SUCCESS;) {
        // Later versions of this record only add fields at its end.
        const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && kernel.correlationId == timedCorrelation &&
            kernel.start > 0 && kernel.end > kernel.start)
            timedNanoseconds += kernel.end - kernel.start;
    }
    std::free(buffer);
}

} // namespace

void check(CUptiResult result) {
    if (result == CUPTI_SUCCESS)
        return;
    const char* text = "an unknown error";
    cuptiGetResultString(result, &text);
    throw Failure{Stop::Failed, result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
                                    ? "another profiler is using CUPTI"
                                    : std::string("CUPTI does not work with this driver or GPU: ") + text};
}

void startKernelClock() {
    check(cuptiActivityRegisterCallbacks(giveActivityBuffer, takeActivityBuffer));
    check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
}

void timeLaunch(u32 correlation) {
    timedNanoseconds = 0;
    timedCorrelation = correlation;
}

u64 launchNanoseconds() {
    check(cuptiActivityFlushAll(0));
    return timedNanoseconds;
}

} // namespace sortscope::watched
