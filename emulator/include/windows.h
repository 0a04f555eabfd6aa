#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// What programs written in Visual Studio use of Windows: its timers, and waiting for a key before the console closes.

using DWORD = uint32_t;
using UINT = unsigned;
using BOOL = int;
using LONGLONG = long long;
using errno_t = int;

union LARGE_INTEGER {
    long long QuadPart;
};

inline int QueryPerformanceFrequency(LARGE_INTEGER* ticksPerSecond) {
    ticksPerSecond->QuadPart = CLOCKS_PER_SEC;
    return 1;
}

inline int QueryPerformanceCounter(LARGE_INTEGER* ticks) {
    ticks->QuadPart = clock();
    return 1;
}

inline DWORD GetTickCount() {
    return clock() / (CLOCKS_PER_SEC / 1000);
}

inline void Sleep(DWORD) {}

struct SYSTEM_INFO {
    DWORD dwNumberOfProcessors = 1;
};

inline void GetSystemInfo(SYSTEM_INFO*) {}

inline int fopen_s(FILE** file, const char* name, const char* mode) {
    return (*file = fopen(name, mode)) == nullptr;
}

#define GetTickCount64 GetTickCount
#define getch() '\n'
#define _getch() '\n'
#define printf_s printf
#define fprintf_s fprintf
#define scanf_s scanf
#define fscanf_s fscanf
#define _tmain main
#define _TCHAR char
#define _countof(array) (sizeof(array) / sizeof *(array))
#define __int32 int
#define __int64 long long
#define __forceinline inline
