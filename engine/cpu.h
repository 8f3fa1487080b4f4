/* Which of the processor's optional features are in use. Each module finds out as it is loaded.
 * FACEDOWN_DISABLE_CPU_FEATURES lists those to do without, and FACEDOWN_PORTABLE=1 means all. */
#ifndef FACEDOWN_CPU_H
#define FACEDOWN_CPU_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(_MSC_VER) && !defined(__clang__)
#define FD_MSVC 1
#define FD_INLINE static __forceinline
#define FD_LIKELY(condition) (condition)
#define FD_UNROLL
#include <intrin.h>
#else
#define FD_INLINE static inline __attribute__((always_inline))
#define FD_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define FD_UNROLL _Pragma("GCC unroll 8")
#endif

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define FD_X86 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define FD_ARM 1
#elif defined(__wasm_simd128__)
/* A runtime without vectors refuses the whole module, so there is nothing to detect. */
#define FD_WASM 1
#endif

/* A set of features has the bit of each one's place in the list of names. */
enum { FD_POPCNT = 1, FD_BMI2 = 2, FD_SSE2 = 4, FD_AVX2 = 8, FD_NEON = 16, FD_FEATURES = 5 };
static const char *const fd_feature_names[] = {"popcnt", "bmi2", "sse2", "avx2", "neon"};
static int fd_features;

#ifdef FD_X86
#define FD_HAS(features) FD_LIKELY((fd_features & (features)) == (features))

typedef struct { uint32_t a, b, c, d; } fd_leaf;

static inline fd_leaf fd_cpuid(uint32_t number) {
    fd_leaf leaf;
#ifdef FD_MSVC
    int words[4];
    __cpuidex(words, (int)number, 0);
    memcpy(&leaf, words, sizeof leaf);
#else
    __asm__("cpuid" : "=a"(leaf.a), "=b"(leaf.b), "=c"(leaf.c), "=d"(leaf.d) : "0"(number), "2"(0));
#endif
    return leaf;
}

static inline int fd_system_saves_avx(void) {
#ifdef FD_MSVC
    uint64_t saved = _xgetbv(0);
#else
    uint32_t saved;
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
#endif
    return (saved & 6) == 6;
}

static inline int fd_offered_features(void) {
    const uint32_t amd = 0x68747541, hygon = 0x6f677948, avx_and_xgetbv = 3u << 27;
    const uint32_t avx2_and_bmi = 1 << 5 | 1 << 3 | 1 << 8;
    fd_leaf maker = fd_cpuid(0), basic = fd_cpuid(1);
    uint32_t extended = maker.a >= 7 ? fd_cpuid(7).b : 0;
    uint32_t family = (basic.a >> 8 & 15) + (basic.a >> 20 & 255);
    /* Before Zen 3, pdep ran in microcode, which is slower than doing without it. */
    int slow_pdep = (maker.b == amd || maker.b == hygon) && family < 0x19;
    int avx = (basic.c & avx_and_xgetbv) == avx_and_xgetbv && fd_system_saves_avx();
    /* Code for AVX2 also uses the bit instructions that came with it: BMI1, BMI2 and LZCNT. */
    int avx2 = avx && (extended & avx2_and_bmi) == avx2_and_bmi && fd_cpuid(0x80000001).c >> 5 & 1;
    return FD_SSE2 | FD_POPCNT * (basic.c >> 23 & 1) | FD_BMI2 * (extended >> 8 & 1 && !slow_pdep) |
           FD_AVX2 * avx2;
}
#elif defined(FD_ARM)
#define FD_HAS(features) FD_LIKELY((features) == FD_NEON && fd_features)
static inline int fd_offered_features(void) { return FD_NEON; }
#else
#define FD_HAS(features) 0
static inline int fd_offered_features(void) { return 0; }
#endif

/* The features that a text names, in any case and with any punctuation between them. */
static inline int fd_named_features(const char *text) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    int named = 0;
    while (text && *text) {
        size_t length = strspn(text, letters);
        for (int feature = 0; feature < FD_FEATURES; feature++) {
            const char *name = fd_feature_names[feature];
            size_t same = 0;
            while (same < length && (text[same] | 32) == name[same]) same++;
            named |= (same == length && !name[same]) << feature;
        }
        text += length ? length : 1;
    }
    return named;
}

#ifdef FD_MSVC
/* The C runtime calls what this section points to. */
static void fd_detect(void);
#pragma section(".CRT$XCU", read)
__declspec(allocate(".CRT$XCU")) void (*const fd_detect_on_load)(void) = fd_detect;
#ifdef _M_IX86
#pragma comment(linker, "/include:_fd_detect_on_load")
#else
#pragma comment(linker, "/include:fd_detect_on_load")
#endif
#else
__attribute__((constructor))
#endif
static void fd_detect(void) {
    const char *portable = getenv("FACEDOWN_PORTABLE");
    int disabled = fd_named_features(getenv("FACEDOWN_DISABLE_CPU_FEATURES"));
    if (portable && strcmp(portable, "1") == 0) return;
    fd_features = fd_offered_features() & ~disabled & ~(disabled & FD_SSE2 ? FD_AVX2 : 0);
}

#endif
