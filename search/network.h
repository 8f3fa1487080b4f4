/* The arithmetic of a network with sparse inputs and one hidden layer. It is all in integers, whose
 * sums wrap and do not depend on their order, so every path gives the same answers. */
#ifndef FACEDOWN_NETWORK_H
#define FACEDOWN_NETWORK_H

#include "intrinsics.h"

enum { FD_STEPS = 128, FD_PLANE_WIDTH = 64, FD_MAX_WIDTH = 256 };

/* The weights are cut into planes, each with as much of every row as the registers hold. */
typedef struct {
    int16_t *units;
    size_t plane_size;
    int planes;
} fd_layer;

/* FD_SETTLE makes the compiler work out an address once, and not again for each load from it.
 * Being volatile, it also stops GCC from merging two rows' loops, which it then cannot vectorise. */
#ifdef FD_MSVC
#define FD_APART static __declspec(noinline)
#define FD_SETTLE(address)
#define FD_INLINED
#else
#define FD_APART static __attribute__((noinline, unused))
#define FD_SETTLE(address) __asm__ volatile("" : "+r"(address))
#define FD_INLINED __attribute__((always_inline))
#endif

/* Each path defines the words that network_kernels.h is written in. */
#define PATH(name) fd_##name##_scalar
#define TARGET
#define LANES 1
#define UNITS int16_t
#define SUMS uint32_t
#define NO_SUMS 0
#define LOAD(from) (*(from))
#define STORE(to, units) (*(to) = (units))
#define ADD(a, b) (int16_t)((a) + (b))
#define ADD_RELU_TIMES(sums, a, b) ((sums) + (uint32_t)((int16_t)((a) > 0 ? (a) : 0) * (b)))
#define TOTAL(sums) (int32_t)(sums)
#include "network_kernels.h"

#ifdef FD_X86
#include <immintrin.h>

FD_INLINE int32_t fd_total(__m128i sums) {
    sums = _mm_add_epi32(sums, _mm_shuffle_epi32(sums, 0x4e));
    return _mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_shuffle_epi32(sums, 0xb1)));
}

#define PATH(name) fd_##name##_sse2
#define TARGET
#define LANES 8
#define UNITS __m128i
#define SUMS __m128i
#define NO_SUMS _mm_setzero_si128()
#define LOAD(from) _mm_loadu_si128((const __m128i *)(from))
#define LOAD_ALIGNED(from) _mm_load_si128((const __m128i *)(from))
#define STORE(to, units) _mm_storeu_si128((__m128i *)(to), units)
#define ADD _mm_add_epi16
#define ADD_RELU_TIMES(sums, a, b) \
    _mm_add_epi32(sums, _mm_madd_epi16(_mm_max_epi16(a, NO_SUMS), b))
#define TOTAL fd_total
#include "network_kernels.h"

#define PATH(name) fd_##name##_avx2
#ifdef FD_MSVC
#define TARGET
#else
#define TARGET __attribute__((target("avx2")))
#endif
#define LANES 16
#define UNITS __m256i
#define SUMS __m256i
#define NO_SUMS _mm256_setzero_si256()
#define LOAD(from) _mm256_loadu_si256((const __m256i *)(from))
#define STORE(to, units) _mm256_storeu_si256((__m256i *)(to), units)
#define ADD _mm256_add_epi16
#define ADD_RELU_TIMES(sums, a, b) \
    _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_max_epi16(a, NO_SUMS), b))
#define TOTAL(sums) \
    fd_total(_mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1)))
#include "network_kernels.h"

#define FD_ON_BEST_PATH(name) \
    (FD_HAS(FD_AVX2) ? fd_##name##_avx2 : FD_HAS(FD_SSE2) ? fd_##name##_sse2 : fd_##name##_scalar)

#elif defined(FD_ARM)
#include <arm_neon.h>

FD_INLINE int32x4_t fd_add_products(int32x4_t sums, int16x8_t a, int16x8_t b) {
    return vaddq_s32(sums, vmlal_high_s16(vmull_s16(vget_low_s16(a), vget_low_s16(b)), a, b));
}

#define PATH(name) fd_##name##_neon
#define TARGET
#define LANES 8
#define UNITS int16x8_t
#define SUMS int32x4_t
#define NO_SUMS vdupq_n_s32(0)
#define LOAD vld1q_s16
#define STORE vst1q_s16
#define ADD vaddq_s16
#define ADD_RELU_TIMES(sums, a, b) fd_add_products(sums, vmaxq_s16(a, vdupq_n_s16(0)), b)
#define TOTAL vaddvq_s32
#include "network_kernels.h"

#define FD_ON_BEST_PATH(name) (FD_HAS(FD_NEON) ? fd_##name##_neon : fd_##name##_scalar)

#elif defined(FD_WASM)
#include <wasm_simd128.h>

FD_INLINE int32_t fd_total(v128_t sums) {
    sums = wasm_i32x4_add(sums, wasm_i32x4_shuffle(sums, sums, 2, 3, 0, 1));
    sums = wasm_i32x4_add(sums, wasm_i32x4_shuffle(sums, sums, 1, 0, 3, 2));
    return wasm_i32x4_extract_lane(sums, 0);
}

#define PATH(name) fd_##name##_wasm
#define TARGET
#define LANES 8
#define UNITS v128_t
#define SUMS v128_t
#define NO_SUMS wasm_i32x4_const_splat(0)
#define LOAD wasm_v128_load
#define STORE wasm_v128_store
#define ADD wasm_i16x8_add
#define ADD_RELU_TIMES(sums, a, b) \
    wasm_i32x4_add(sums, wasm_i32x4_dot_i16x8(wasm_i16x8_max(a, NO_SUMS), b))
#define TOTAL fd_total
#include "network_kernels.h"

#define FD_ON_BEST_PATH(name) fd_##name##_wasm

#else
#define FD_ON_BEST_PATH(name) fd_##name##_scalar
#endif

/* A function that is marked FD_TUNED is compiled, with all that it calls, for the processors on
 * which fd_runs_tuned. ARM and WebAssembly need none, and MSVC cannot make one. */
#if defined(FD_X86) && !defined(FD_MSVC)
#define FD_TUNED __attribute__((target("avx2,popcnt,bmi,bmi2,lzcnt"), flatten))
#define fd_runs_tuned() FD_HAS(FD_AVX2 | FD_POPCNT)
#else
#define FD_TUNED
#define fd_runs_tuned() 0
#endif

/* One plane's part of a row. */
FD_INLINE void fd_fetch_units(uintptr_t address) {
    fd_prefetch(address);
    fd_prefetch(address + 64);
}

#define fd_add_rows FD_ON_BEST_PATH(add_rows)
#define fd_score FD_ON_BEST_PATH(score)

#endif
