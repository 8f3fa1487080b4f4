/* The compiler's built-ins for bits, flags and the clock. One that a processor may lack has a
 * portable twin that gives the same answer. */
#ifndef FACEDOWN_INTRINSICS_H
#define FACEDOWN_INTRINSICS_H

#include "cpu.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <time.h>
#endif

/* GCC and Clang get assembly, because their intrinsics cannot inline into code for any x86-64. */
FD_INLINE int fd_count(uint64_t set) {
#ifdef FD_X86
    if (FD_LIKELY(fd_features & FD_POPCNT)) {
#ifdef FD_MSVC
        return (int)__popcnt64(set);
#else
        __asm__ volatile("popcnt %0, %0" : "+r"(set) : : "cc");
        return (int)set;
#endif
    }
#elif defined(FD_ARM) && defined(FD_MSVC)
    return (int)_CountOneBits64(set);
#elif defined(FD_ARM)
    return __builtin_popcountll(set);
#endif
    set -= (set >> 1) & 0x5555555555555555u;
    set = (set & 0x3333333333333333u) + ((set >> 2) & 0x3333333333333333u);
    return (int)((((set + (set >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u) >> 56);
}

FD_INLINE uint64_t fd_nth(uint64_t set, int n) {
#ifdef FD_X86
    if (FD_LIKELY(fd_features & FD_BMI2)) {
#ifdef FD_MSVC
        return _pdep_u64((uint64_t)1 << n, set);
#else
        uint64_t member;
        __asm__ volatile("pdep %2, %1, %0" : "=r"(member) : "r"((uint64_t)1 << n), "r"(set));
        return member;
#endif
    }
#endif
    for (; n > 0; n--) set &= set - 1;
    return set & (0 - set);
}

FD_INLINE int fd_lowest(uint64_t set) {
#ifndef FD_MSVC
    return __builtin_ctzll(set);
#elif defined(_WIN64)
    unsigned long member;
    _BitScanForward64(&member, set);
    return (int)member;
#else
    return fd_count((set & (0 - set)) - 1);
#endif
}

FD_INLINE int fd_highest(uint64_t set) {
#ifndef FD_MSVC
    return 63 - __builtin_clzll(set);
#elif defined(_WIN64)
    unsigned long member;
    _BitScanReverse64(&member, set);
    return (int)member;
#else
    for (int shift = 1; shift < 64; shift *= 2) set |= set >> shift;
    return fd_count(set) - 1;
#endif
}

/* `set` unless it is empty, else `fallback`, without a branch that cards would mispredict. */
FD_INLINE uint64_t fd_either(uint64_t set, uint64_t fallback) {
#if defined(FD_X86) && !defined(FD_MSVC)
    __asm__("test %0, %0\n\tcmovz %1, %0" : "+r"(set) : "r"(fallback) : "cc");
    return set;
#else
    return set | (fallback & (0 - (uint64_t)(set == 0)));
#endif
}

static inline uint32_t fd_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float fd_bits_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline int fd_load_flag(const int *flag) {
#ifndef FD_MSVC
    return __atomic_load_n(flag, __ATOMIC_RELAXED);
#else
    return *(const volatile int *)flag;
#endif
}

static inline void fd_raise_flag(int *flag) {
#ifndef FD_MSVC
    __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
#else
    *(volatile int *)flag = 1;
#endif
}

static inline double fd_seconds(void) {
#ifdef _WIN32
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#endif
}

#endif
