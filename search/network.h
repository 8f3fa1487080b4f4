/* The arithmetic of a network with sparse inputs and one hidden layer. The AVX2 kernels and their
 * portable twins add in the same order, so they give the same answers. */
#ifndef FACEDOWN_NETWORK_H
#define FACEDOWN_NETWORK_H

#include "intrinsics.h"

enum { FD_HIDDEN = 64, FD_LANES = 8, FD_VECTORS = FD_HIDDEN / FD_LANES };

#ifdef FD_DISPATCH
#include <immintrin.h>

#define FD_AVX2 __attribute__((target("avx2"))) static inline

FD_AVX2 void fd_gather_avx2(
    __m256 *sum, const float *from, const float *weights, const int *rows, int count
) {
    /* Otherwise GCC copies through the stack in halves, and the loads stall. */
#pragma GCC unroll 8
    for (int v = 0; v < FD_VECTORS; v++) sum[v] = _mm256_loadu_ps(from + v * FD_LANES);
    for (int i = 0; i < count; i++) {
        const float *row = weights + (size_t)rows[i] * FD_HIDDEN;
        for (int v = 0; v < FD_VECTORS; v++) sum[v] += _mm256_loadu_ps(row + v * FD_LANES);
    }
}

FD_AVX2 void fd_add_rows_avx2(
    float *to, const float *from, const float *weights, const int *rows, int count
) {
    __m256 sum[FD_VECTORS];
    fd_gather_avx2(sum, from, weights, rows, count);
#pragma GCC unroll 8
    for (int v = 0; v < FD_VECTORS; v++) _mm256_storeu_ps(to + v * FD_LANES, sum[v]);
}

FD_AVX2 void fd_score_avx2(
    float *scores, const float *from, const float *weights, const float *output,
    const int *rows, int rows_each, int options
) {
    for (int option = 0; option < options; option++) {
        __m256 sum[FD_VECTORS], zero = _mm256_setzero_ps(), lanes = zero;
        fd_gather_avx2(sum, from, weights, rows + option * rows_each, rows_each);
        for (int v = 0; v < FD_VECTORS; v++)
            lanes += _mm256_max_ps(sum[v], zero) * _mm256_loadu_ps(output + v * FD_LANES);
        __m128 half = _mm256_castps256_ps128(lanes) + _mm256_extractf128_ps(lanes, 1);
        half += _mm_movehl_ps(half, half);
        scores[option] = half[0] + half[1];
    }
}
#endif

/* to = from + the listed rows of the weights. */
static inline void fd_add_rows(
    float *to, const float *from, const float *weights, const int *rows, int count
) {
#ifdef FD_DISPATCH
    if (fd_has_avx2) {
        fd_add_rows_avx2(to, from, weights, rows, count);
        return;
    }
#endif
    float sum[FD_HIDDEN];
    memcpy(sum, from, sizeof sum);
    for (int i = 0; i < count; i++) {
        const float *row = weights + (size_t)rows[i] * FD_HIDDEN;
        for (int unit = 0; unit < FD_HIDDEN; unit++) sum[unit] += row[unit];
    }
    memcpy(to, sum, sizeof sum);
}

/* For each option: output . relu(from + the option's rows). */
static inline void fd_score(
    float *scores, const float *from, const float *weights, const float *output,
    const int *rows, int rows_each, int options
) {
#ifdef FD_DISPATCH
    if (fd_has_avx2) {
        fd_score_avx2(scores, from, weights, output, rows, rows_each, options);
        return;
    }
#endif
    for (int option = 0; option < options; option++) {
        float sum[FD_HIDDEN], lanes[FD_LANES] = {0};
        fd_add_rows(sum, from, weights, rows + option * rows_each, rows_each);
        for (int unit = 0; unit < FD_HIDDEN; unit++)
            lanes[unit % FD_LANES] += (sum[unit] > 0 ? sum[unit] : 0) * output[unit];
        scores[option] = ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
                         ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
    }
}

#endif
