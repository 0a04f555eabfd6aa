#pragma once

#include <cuda_runtime.h>

// Enough of cuRAND to make an input. The numbers are random, but not those that a GPU would give.

struct curandStateXORWOW {
    unsigned long long counter;
};
using curandState = curandStateXORWOW;
using curandState_t = curandState;
using curandStateXORWOW_t = curandState;
using curandStatePhilox4_32_10_t = curandState;

/// SplitMix64, by Steele, Lea and Flood.
__SORTSCOPE_INLINE unsigned curand(curandState* state) {
    unsigned long long bits = state->counter += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits >> 32;
}

__SORTSCOPE_INLINE void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                                    curandState* state) {
    state->counter = seed * 0xD1342543DE82EF95 + ((sequence << 32) + offset) * 0x9E3779B97F4A7C15;
}

__SORTSCOPE_INLINE double curand_uniform_double(curandState* state) {
    return (curand(state) + 1.0) / 4294967296.0;
}

__SORTSCOPE_INLINE float curand_uniform(curandState* state) {
    return curand_uniform_double(state);
}

__SORTSCOPE_INLINE double curand_normal_double(curandState* state) {
    return sqrt(-2 * log(curand_uniform_double(state))) * cos(2 * M_PI * curand_uniform_double(state));
}

__SORTSCOPE_INLINE float curand_normal(curandState* state) {
    return curand_normal_double(state);
}

enum curandStatus { CURAND_STATUS_SUCCESS, CURAND_STATUS_LAUNCH_FAILURE = 201 };
enum curandRngType { CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MTGP32 };
using curandStatus_t = curandStatus;
using curandGenerator_t = curandState*;

inline curandStatus curandCreateGenerator(curandGenerator_t* generator, curandRngType) {
    *generator = new curandState();
    return CURAND_STATUS_SUCCESS;
}

inline curandStatus curandDestroyGenerator(curandGenerator_t generator) {
    delete generator;
    return CURAND_STATUS_SUCCESS;
}

inline curandStatus curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
    curand_init(seed, 0, 0, generator);
    return CURAND_STATUS_SUCCESS;
}

#define __SORTSCOPE_GENERATOR(name, T, next)                                                                           \
    __SORTSCOPE_INLINE curandStatus name(curandGenerator_t generator, T* to, size_t count) {                           \
        T* const numbers = new T[count];                                                                               \
        for (size_t i = 0; i < count; ++i)                                                                             \
            numbers[i] = next(generator);                                                                              \
        const cudaError_t status = cudaMemcpy(to, numbers, count * sizeof(T), cudaMemcpyDefault);                      \
        delete[] numbers;                                                                                              \
        return status == cudaSuccess ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;                           \
    }
__SORTSCOPE_GENERATOR(curandGenerate, unsigned, curand)
__SORTSCOPE_GENERATOR(curandGenerateUniform, float, curand_uniform)
__SORTSCOPE_GENERATOR(curandGenerateUniformDouble, double, curand_uniform_double)
