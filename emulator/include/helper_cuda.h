#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

// The few helpers of NVIDIA's samples that programs borrow without bringing the files along.

#define checkCudaErrors(call) __sortscope::exitOnError(call, #call, __FILE__, __LINE__)
#define getLastCudaError(text) __sortscope::exitOnError(cudaGetLastError(), text, __FILE__, __LINE__)
#define EXIT_WAIVED 2
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

namespace __sortscope {

inline void exitOnError(int status, const char* what, const char* file, int line) {
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, what, cudaGetErrorString(cudaError_t(status)));
    exit(EXIT_FAILURE);
}

/// What follows the name in -name or --name=VALUE, or null.
inline const char* findOption(int count, const char** words, const char* name) {
    for (int i = 1; i < count; ++i) {
        const char* const word = words[i] + strspn(words[i], "-");
        if (strcspn(word, "=") == strlen(name) && strncasecmp(word, name, strlen(name)) == 0)
            return word + strlen(name);
    }
    return nullptr;
}

} // namespace __sortscope

inline bool checkCmdLineFlag(int count, const char** words, const char* name) {
    return __sortscope::findOption(count, words, name) != nullptr;
}

inline int getCmdLineArgumentInt(int count, const char** words, const char* name) {
    const char* const rest = __sortscope::findOption(count, words, name);
    return rest != nullptr && *rest == '=' ? atoi(rest + 1) : 0;
}

inline int findCudaDevice(int, const char**) {
    return 0;
}

inline int gpuGetMaxGflopsDeviceId() {
    return 0;
}

/// Like an event, it reads 0.
struct StopWatchInterface {};
__SORTSCOPE_IGNORED(sdkCreateTimer)
__SORTSCOPE_IGNORED(sdkDeleteTimer)
__SORTSCOPE_IGNORED(sdkStartTimer)
__SORTSCOPE_IGNORED(sdkStopTimer)
__SORTSCOPE_IGNORED(sdkResetTimer)

inline float sdkGetTimerValue(StopWatchInterface**) {
    __sortscope::__sortscope_noteTimer();
    return 0;
}

inline float sdkGetAverageTimerValue(StopWatchInterface** timer) {
    return sdkGetTimerValue(timer);
}
