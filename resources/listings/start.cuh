// Build it with nvcc, or run it without a GPU: sortscope run FILE.cu

#include <climits>
#ifdef floating
#include <cmath>
#endif
#include <cstdio>
#include <cstdlib>
#ifdef floating
#include <cstring>
#endif
