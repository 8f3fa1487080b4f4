/* Finds the edge with the highest upper confidence bound, four edges at a time. */
#ifndef FACEDOWN_UCB_H
#define FACEDOWN_UCB_H

#include "intrinsics.h"

#ifdef FD_X86
#include <emmintrin.h>
#elif defined(FD_ARM)
#include <arm_neon.h>
#elif defined(FD_WASM)
#include <wasm_simd128.h>
#endif

/* An edge begins with its mean and its doubt. Bounds are not negative, so their bits sort as
 * integers, and a tag rides along in the lowest six: the maximum needs no branch. */
FD_INLINE uint32_t fd_tagged_bound(const float *edge, float urge, int tag) {
    return (fd_float_bits(edge[0] + urge * edge[1]) & ~63u) | (uint32_t)tag;
}

#ifdef FD_X86
#define FD_HAS_VECTORS FD_HAS(FD_SSE2)
typedef __m128 fd_bounds;

FD_INLINE __m128 fd_two_edges(const float *edge, int stride) {
    __m128 first = _mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)edge));
    return _mm_loadh_pi(first, (const __m64 *)(edge + stride));
}

FD_INLINE fd_bounds fd_four_bounds(const float *edges, int stride, float urge, int first) {
    __m128 low = fd_two_edges(edges + first * stride, stride);
    __m128 high = fd_two_edges(edges + (first + 2) * stride, stride);
    __m128 doubts = _mm_mul_ps(_mm_set1_ps(urge), _mm_shuffle_ps(low, high, 0xdd));
    __m128i bounds = _mm_castps_si128(_mm_add_ps(_mm_shuffle_ps(low, high, 0x88), doubts));
    __m128i tags = _mm_add_epi32(_mm_set1_epi32(first), _mm_setr_epi32(0, 1, 2, 3));
    return _mm_castsi128_ps(_mm_or_si128(_mm_and_si128(bounds, _mm_set1_epi32(~63)), tags));
}

#define fd_higher_bounds _mm_max_ps

FD_INLINE uint32_t fd_highest_bound(fd_bounds bounds) {
    bounds = _mm_max_ps(bounds, _mm_movehl_ps(bounds, bounds));
    bounds = _mm_max_ss(bounds, _mm_shuffle_ps(bounds, bounds, 1));
    return (uint32_t)_mm_cvtsi128_si32(_mm_castps_si128(bounds));
}

#elif defined(FD_ARM)
#define FD_HAS_VECTORS FD_HAS(FD_NEON)
typedef uint32x4_t fd_bounds;

FD_INLINE fd_bounds fd_four_bounds(const float *edges, int stride, float urge, int first) {
    static const uint32_t places[] = {0, 1, 2, 3};
    const float *edge = edges + first * stride;
    float32x4_t low = vcombine_f32(vld1_f32(edge), vld1_f32(edge + stride));
    float32x4_t high = vcombine_f32(vld1_f32(edge + 2 * stride), vld1_f32(edge + 3 * stride));
    float32x4_t bounds = vaddq_f32(vuzp1q_f32(low, high), vmulq_n_f32(vuzp2q_f32(low, high), urge));
    uint32x4_t tags = vaddq_u32(vdupq_n_u32((uint32_t)first), vld1q_u32(places));
    return vbslq_u32(vdupq_n_u32(63), tags, vreinterpretq_u32_f32(bounds));
}

#define fd_higher_bounds vmaxq_u32
#define fd_highest_bound vmaxvq_u32

#elif defined(FD_WASM)
#define FD_HAS_VECTORS 1
typedef v128_t fd_bounds;

FD_INLINE v128_t fd_two_edges(const float *edge, int stride) {
    return wasm_v128_load64_lane(edge + stride, wasm_v128_load64_zero(edge), 1);
}

FD_INLINE fd_bounds fd_four_bounds(const float *edges, int stride, float urge, int first) {
    v128_t low = fd_two_edges(edges + first * stride, stride);
    v128_t high = fd_two_edges(edges + (first + 2) * stride, stride);
    v128_t means = wasm_i32x4_shuffle(low, high, 0, 2, 4, 6);
    v128_t doubts = wasm_i32x4_shuffle(low, high, 1, 3, 5, 7);
    v128_t bounds = wasm_f32x4_add(means, wasm_f32x4_mul(wasm_f32x4_splat(urge), doubts));
    v128_t tags = wasm_i32x4_add(wasm_i32x4_splat(first), wasm_i32x4_const(0, 1, 2, 3));
    return wasm_v128_or(wasm_v128_and(bounds, wasm_i32x4_const_splat(~63)), tags);
}

#define fd_higher_bounds wasm_u32x4_max

FD_INLINE uint32_t fd_highest_bound(fd_bounds bounds) {
    bounds = wasm_u32x4_max(bounds, wasm_i32x4_shuffle(bounds, bounds, 2, 3, 0, 1));
    bounds = wasm_u32x4_max(bounds, wasm_i32x4_shuffle(bounds, bounds, 1, 0, 3, 2));
    return wasm_u32x4_extract_lane(bounds, 0);
}
#endif

/* The place of the best of 1-64 edges, which lie `stride` floats apart. */
FD_INLINE int fd_best_edge(const float *edges, int stride, int count, float urge) {
#ifdef FD_HAS_VECTORS
    if (FD_HAS_VECTORS && count >= 4) {
        /* The groups overlap rather than read past the end. */
        fd_bounds bounds = fd_higher_bounds(
            fd_four_bounds(edges, stride, urge, 0), fd_four_bounds(edges, stride, urge, count - 4)
        );
        for (int first = 4; first < count - 4; first += 4)
            bounds = fd_higher_bounds(bounds, fd_four_bounds(edges, stride, urge, first));
        return fd_highest_bound(bounds) & 63;
    }
#endif
    uint32_t best = 0;
    for (int place = 0; place < count; place++) {
        uint32_t bound = fd_tagged_bound(edges + place * stride, urge, place);
        best = bound > best ? bound : best;
    }
    return best & 63;
}

#endif
