/* Every compiler built-in that Facedown uses, each with a portable twin that gives the same
 * answer. FACEDOWN_PORTABLE=1 in the environment selects the twins at run time. */
#ifndef FACEDOWN_INTRINSICS_H
#define FACEDOWN_INTRINSICS_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <intrin.h>
#include <windows.h>
#else
#include <time.h>
#endif

#if defined(__GNUC__) && defined(__x86_64__)
#define FD_DISPATCH 1
static int fd_has_bmi2, fd_has_avx2;

__attribute__((constructor)) static void fd_detect(void) {
    const char *portable = getenv("FACEDOWN_PORTABLE");
    if (portable && strcmp(portable, "1") == 0) return;
    __builtin_cpu_init();
    /* AMD ran pdep in microcode before Zen 3, which is slower than the twin. */
    fd_has_bmi2 = __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
                  !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");
    fd_has_avx2 = __builtin_cpu_supports("avx2");
}
#else
enum { fd_has_bmi2 = 0, fd_has_avx2 = 0 };
#endif

/* Assembly, because an intrinsic cannot inline into code that is built for any x86-64. */
static inline int fd_count(uint64_t set) {
#ifdef FD_DISPATCH
    if (__builtin_expect(fd_has_bmi2, 1)) {
        __asm__ volatile("popcnt %0, %0" : "+r"(set) : : "cc");
        return (int)set;
    }
#endif
    set -= (set >> 1) & 0x5555555555555555u;
    set = (set & 0x3333333333333333u) + ((set >> 2) & 0x3333333333333333u);
    return (int)((((set + (set >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u) >> 56);
}

static inline uint64_t fd_nth(uint64_t set, int n) {
#ifdef FD_DISPATCH
    if (__builtin_expect(fd_has_bmi2, 1)) {
        uint64_t member;
        __asm__ volatile("pdep %2, %1, %0" : "=r"(member) : "r"((uint64_t)1 << n), "r"(set));
        return member;
    }
#endif
    for (; n > 0; n--) set &= set - 1;
    return set & (0 - set);
}

static inline int fd_lowest(uint64_t set) {
#ifdef __GNUC__
    return __builtin_ctzll(set);
#else
    return fd_count((set & (0 - set)) - 1);
#endif
}

static inline int fd_highest(uint64_t set) {
#ifdef __GNUC__
    return 63 - __builtin_clzll(set);
#else
    for (int shift = 1; shift < 64; shift *= 2) set |= set >> shift;
    return fd_count(set) - 1;
#endif
}

/* `set` unless it is empty, else `fallback`, without a branch that cards would mispredict. */
static inline uint64_t fd_either(uint64_t set, uint64_t fallback) {
#ifdef FD_DISPATCH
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
#ifdef __GNUC__
    return __atomic_load_n(flag, __ATOMIC_RELAXED);
#else
    return *(const volatile int *)flag;
#endif
}

static inline void fd_raise_flag(int *flag) {
#ifdef __GNUC__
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
