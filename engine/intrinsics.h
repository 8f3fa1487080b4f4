/* The compiler's built-ins for bits, flags and the clock, and the random numbers. What a
 * processor may lack has a portable twin that gives the same answer. */
#ifndef FACEDOWN_INTRINSICS_H
#define FACEDOWN_INTRINSICS_H

#include "cpu.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <time.h>
#endif

/* GCC and Clang get assembly, because their intrinsics cannot inline into code for any x86-64. */
FD_INLINE int fd_count_with(uint64_t set, int features) {
#ifdef FD_X86
    if (FD_LIKELY(features & FD_POPCNT)) {
#ifdef FD_MSVC
        return (int)__popcnt64(set);
#else
        __asm__ volatile("popcnt %0, %0" : "+r"(set) : : "cc");
        return (int)set;
#endif
    }
#elif defined(FD_ARM) && defined(FD_MSVC)
    return (int)_CountOneBits64(set);
#elif defined(FD_ARM) || defined(FD_WASM)
    return __builtin_popcountll(set);
#endif
    set -= (set >> 1) & 0x5555555555555555u;
    set = (set & 0x3333333333333333u) + ((set >> 2) & 0x3333333333333333u);
    return (int)((((set + (set >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u) >> 56);
}

FD_INLINE int fd_count(uint64_t set) { return fd_count_with(set, fd_features); }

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

/* A choice without a branch, which cards would mispredict. */
FD_INLINE uint64_t fd_if_any(uint64_t set, uint64_t then, uint64_t otherwise) {
#if defined(FD_X86) && !defined(FD_MSVC)
    __asm__("test %1, %1\n\tcmovz %2, %0" : "+r"(then) : "r"(set), "r"(otherwise) : "cc");
    return then;
#elif defined(FD_ARM) && !defined(FD_MSVC)
    __asm__("cmp %1, #0\n\tcsel %0, %0, %2, ne" : "+r"(then) : "r"(set), "r"(otherwise) : "cc");
    return then;
#elif defined(FD_WASM)
    return set ? then : otherwise;
#else
    return then ^ ((then ^ otherwise) & (0 - (uint64_t)(set == 0)));
#endif
}

FD_INLINE uint64_t fd_if_above(uint64_t a, uint64_t b, uint64_t then, uint64_t otherwise) {
#if defined(FD_X86) && !defined(FD_MSVC)
    __asm__("cmp %1, %2\n\tcmovae %3, %0" : "+r"(then) : "r"(a), "r"(b), "r"(otherwise) : "cc");
    return then;
#else
    return fd_if_any(a > b, then, otherwise);
#endif
}

FD_INLINE uint64_t fd_either(uint64_t set, uint64_t fallback) {
    return fd_if_any(set, set, fallback);
}

/* fd_nth, for a caller that has found BMI2. */
FD_INLINE uint64_t fd_deposit(uint64_t set, int n) {
#if defined(FD_X86) && defined(FD_MSVC)
    return _pdep_u64((uint64_t)1 << n, set);
#elif defined(FD_X86)
    uint64_t member;
    __asm__ volatile("shlx %q1, %2, %0\n\tpdep %3, %0, %0"
                     : "=&r"(member) : "r"(n), "r"((uint64_t)1), "r"(set));
    return member;
#else
    (void)set, (void)n;
    abort();
#endif
}

FD_INLINE uint64_t fd_without_lowest(uint64_t set, int members) {
    FD_UNROLL for (int i = 0; i < members; i++) set &= set - 1;
    return set;
}

FD_INLINE uint64_t fd_nth(uint64_t set, int n) {
    if (FD_HAS(FD_BMI2)) return fd_deposit(set, n);
    for (; n >= 8; n -= 8) set = fd_without_lowest(set, 8);
    set = fd_if_any(n & 4, fd_without_lowest(set, 4), set);
    set = fd_if_any(n & 2, fd_without_lowest(set, 2), set);
    set &= set - (n & 1);
    return set & (0 - set);
}

/* SplitMix64, whose draws do not wait for each other. */
FD_INLINE uint64_t fd_draw(uint64_t *state) {
    uint64_t word = *state += 0x9e3779b97f4a7c15u;
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9u;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebu;
    return word ^ (word >> 31);
}

/* Starts to bring memory into the cache. The address need not be valid. */
FD_INLINE void fd_prefetch(uintptr_t address) {
#ifndef FD_MSVC
    __builtin_prefetch((const void *)address);
#elif defined(FD_X86)
    _mm_prefetch((const char *)address, _MM_HINT_T0);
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
