/* The arithmetic of a learned policy: sums of rows of weights, and their slopes. Each float is
 * rounded in one fixed order, however wide the vectors are, so every path gives the same bits. */
#ifndef FACEDOWN_KERNELS_H
#define FACEDOWN_KERNELS_H

#include "intrinsics.h"

enum { FD_WIDTH = 64, FD_LANES = 8, FD_AHEAD = 8 /* rows, in fetching */ };

typedef struct {
    uint32_t row;
    float value;
} fd_input;

/* The compiler cuts a vector into as many registers as the processor needs. */
#ifdef FD_MSVC
typedef float fd_vector;
#else
typedef float fd_vector __attribute__((vector_size(4 * FD_LANES), aligned(4), may_alias));
#endif
#define FD_VECTORS (int)(4 * FD_WIDTH / sizeof(fd_vector))
#define FD_EACH_VECTOR FD_UNROLL for (int v = 0; v < FD_VECTORS; v++)
#define FD_ROW(rows, input) ((fd_vector *)(rows) + (size_t)(input).row * FD_VECTORS)

/* A game's rows do not fit the nearer caches, and the processor cannot guess which comes next. */
FD_INLINE void fd_fetch_row(const void *row) {
    FD_UNROLL for (int byte = 0; byte < 4 * FD_WIDTH; byte += 64)
        fd_prefetch((uintptr_t)row + byte);
}

/* sums = the listed rows, each times its value. */
FD_INLINE void fd_gather_any(float *sums, const float *rows, const fd_input *inputs, int count) {
    const fd_vector zero = {0};
    fd_vector own[FD_VECTORS];
    FD_EACH_VECTOR own[v] = zero;
    for (int i = 0; i < count; i++) {
        const fd_vector *row = FD_ROW(rows, inputs[i]);
        float value = inputs[i].value;
        FD_EACH_VECTOR own[v] += value * row[v];
    }
    FD_EACH_VECTOR ((fd_vector *)sums)[v] = own[v];
}

/* Each listed row gains the slopes, times its value, and is marked. */
FD_INLINE void fd_scatter_any(
    float *rows, uint8_t *marks, const float *slopes, const fd_input *inputs, int count
) {
    fd_vector own[FD_VECTORS];
    FD_EACH_VECTOR own[v] = ((const fd_vector *)slopes)[v];
    for (int i = 0; i < count; i++) {
        fd_input input = inputs[i];
        fd_vector *row = FD_ROW(rows, input);
        if (i + FD_AHEAD < count) fd_fetch_row(FD_ROW(rows, inputs[i + FD_AHEAD]));
        FD_EACH_VECTOR row[v] += input.value * own[v];
        marks[input.row] = 1;
    }
}

/* products[i] = the i-th listed row . the other. */
FD_INLINE void fd_dots_any(
    float *products, const float *rows, const float *other, const fd_input *inputs, int count
) {
    enum { PARTS = 4 * FD_LANES / sizeof(fd_vector) };
    fd_vector own[FD_VECTORS];
    FD_EACH_VECTOR own[v] = ((const fd_vector *)other)[v];
    for (int i = 0; i < count; i++) {
        const fd_vector *row = FD_ROW(rows, inputs[i]);
        union { fd_vector parts[PARTS]; float lanes[FD_LANES]; } sum;
        FD_EACH_VECTOR {
            if (v < PARTS) sum.parts[v] = row[v] * own[v];
            else sum.parts[v % PARTS] += row[v] * own[v];
        }
        products[i] = ((sum.lanes[0] + sum.lanes[4]) + (sum.lanes[2] + sum.lanes[6])) +
                      ((sum.lanes[1] + sum.lanes[5]) + (sum.lanes[3] + sum.lanes[7]));
    }
}

/* weights = weights * kept + slopes * step, and the slopes are cleared. */
FD_INLINE void fd_update_any(float *weights, float *slopes, float kept, float step) {
    const fd_vector zero = {0};
    fd_vector *row = (fd_vector *)weights, *change = (fd_vector *)slopes;
    FD_EACH_VECTOR {
        row[v] = row[v] * kept + change[v] * step;
        change[v] = zero;
    }
}

#if defined(FD_X86) && !defined(FD_MSVC)
#define FD_KERNEL(name, parameters, arguments) \
    static __attribute__((noinline, unused, target("avx2"))) void fd_##name##_wide parameters { \
        fd_##name##_any arguments; \
    } \
    static __attribute__((noinline, unused)) void fd_##name##_narrow parameters { \
        fd_##name##_any arguments; \
    } \
    FD_INLINE void fd_##name parameters { \
        if (FD_HAS(FD_AVX2)) fd_##name##_wide arguments; \
        else fd_##name##_narrow arguments; \
    }
#else
#define FD_KERNEL(name, parameters, arguments) \
    static inline void fd_##name parameters { fd_##name##_any arguments; }
#endif

FD_KERNEL(gather, (float *a, const float *b, const fd_input *c, int d), (a, b, c, d))
FD_KERNEL(scatter, (float *a, uint8_t *b, const float *c, const fd_input *d, int e),
          (a, b, c, d, e))
FD_KERNEL(dots, (float *a, const float *b, const float *c, const fd_input *d, int e),
          (a, b, c, d, e))
FD_KERNEL(update, (float *a, float *b, float c, float d), (a, b, c, d))

#endif
