// Stands in for the CUDA Toolkit's headers. As with nvcc, every .cu file includes it unasked.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12000
#define CUDA_VERSION 12000

#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <type_traits>
#include <utility>

// All code is compiled for the CPU. The emulator finds kernels and variables by these marks.
#define __global__ __attribute__((annotate("kernel")))
#define __device__ __attribute__((annotate("device")))
#define __constant__ __attribute__((annotate("constant")))
#define __managed__ __attribute__((annotate("managed")))
// Of all keywords, only this one makes a local variable static and may also stand beside `static` or `extern`.
#define __shared__ thread_local
#define __host__
#define __grid_constant__
#define __forceinline__ inline
// Empty, since the standard library also writes it inside __attribute__(()).
#define __noinline__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define CUDART_CB

#include "sortscope/atomics.h"
#include "sortscope/device_api.h"
#include "sortscope/maths.h"
#include "sortscope/memory_api.h"
#include "sortscope/stream_api.h"
#include "sortscope/warp.h"

#endif
