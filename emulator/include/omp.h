#pragma once

#include <time.h>

// The host's code runs on one thread, and `#pragma omp` is ignored.

inline double omp_get_wtime() {
    return double(clock()) / CLOCKS_PER_SEC;
}

#define omp_get_thread_num() 0
#define omp_get_num_threads() 1
#define omp_get_max_threads() 1
#define omp_get_num_procs() 1
#define omp_set_num_threads(threads) ((void)(threads))
