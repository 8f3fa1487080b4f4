/* The network's kernels. network.h includes this once for each path, having defined its words. */

#define VECTORS (FD_PLANE_WIDTH / LANES)
#ifndef LOAD_ALIGNED
#define LOAD_ALIGNED LOAD
#endif
/* Unless these loops unroll, the sums stay in memory. The scalar ones are left to the compiler. */
#if LANES > 1
#define EACH_VECTOR FD_UNROLL for (int v = 0; v < VECTORS; v++)
#else
#define EACH_VECTOR for (int v = 0; v < VECTORS; v++)
#endif

TARGET FD_INLINE void PATH(gather)(
    UNITS *sum, const int16_t *from, const int16_t *plane, const int *rows, int count
) {
    EACH_VECTOR sum[v] = LOAD(from + v * LANES);
    for (int i = 0; i < count; i++) {
        const int16_t *row = plane + (unsigned)rows[i] * FD_PLANE_WIDTH;
        FD_SETTLE(row);
        EACH_VECTOR sum[v] = ADD(sum[v], LOAD_ALIGNED(row + v * LANES));
    }
}

TARGET FD_INLINE void PATH(add_planes)(
    fd_layer layer, int planes, int16_t *to, const int16_t *from, const int *rows, int count
) {
    for (int plane = 0; plane < planes; plane++) {
        UNITS sum[VECTORS];
        int first = plane * FD_PLANE_WIDTH;
        PATH(gather)(sum, from + first, layer.units + plane * layer.plane_size, rows, count);
        EACH_VECTOR STORE(to + first + v * LANES, sum[v]);
    }
}

TARGET FD_INLINE void PATH(score_planes)(
    fd_layer layer, int planes, float *__restrict scores, const int16_t *from, int output,
    const int *rows, int rows_each, int options
) {
    for (int option = 0; option < options; option++) {
        SUMS sums = NO_SUMS;
        for (int plane = 0; plane < planes; plane++) {
            const int16_t *units = layer.units + plane * layer.plane_size;
            const int16_t *last = units + output * FD_PLANE_WIDTH;
            UNITS sum[VECTORS];
            PATH(gather)(
                sum, from + plane * FD_PLANE_WIDTH, units, rows + option * rows_each, rows_each
            );
            EACH_VECTOR sums = ADD_RELU_TIMES(sums, sum[v], LOAD_ALIGNED(last + v * LANES));
        }
        scores[option] = (float)TOTAL(sums) * (1.0f / (FD_STEPS * FD_STEPS));
    }
}

/* The usual shapes get constants, and so lose their inner loops. The rest are kept apart, where
 * the registers that they need cost the usual ones nothing. */
TARGET FD_APART void PATH(add_rows_wide)(
    const fd_layer *layer, int16_t *to, const int16_t *from, const int *rows, int count
) {
    PATH(add_planes)(*layer, layer->planes, to, from, rows, count);
}

TARGET FD_APART void PATH(add_rows)(
    const fd_layer *layer, int16_t *to, const int16_t *from, const int *rows, int count
) {
    if (layer->planes > 1) PATH(add_rows_wide)(layer, to, from, rows, count);
    else PATH(add_planes)(*layer, 1, to, from, rows, count);
}

TARGET FD_APART void PATH(score_wide)(
    const fd_layer *layer, float *scores, const int16_t *from, int output,
    const int *rows, int rows_each, int options
) {
    PATH(score_planes)(*layer, layer->planes, scores, from, output, rows, rows_each, options);
}

TARGET FD_APART void PATH(score)(
    const fd_layer *layer, float *scores, const int16_t *from, int output,
    const int *rows, int rows_each, int options
) {
#define WITH_ROWS(each) PATH(score_planes)(*layer, 1, scores, from, output, rows, each, options)
    if (layer->planes > 1) PATH(score_wide)(layer, scores, from, output, rows, rows_each, options);
    else if (rows_each == 2) WITH_ROWS(2);
    else if (rows_each == 5) WITH_ROWS(5);
    else if (rows_each == 6) WITH_ROWS(6);
    else if (rows_each == 7) WITH_ROWS(7);
    else if (rows_each == 8) WITH_ROWS(8);
    else if (rows_each == 9) WITH_ROWS(9);
    else WITH_ROWS(rows_each);
#undef WITH_ROWS
}

#undef PATH
#undef TARGET
#undef LANES
#undef UNITS
#undef SUMS
#undef NO_SUMS
#undef LOAD
#undef LOAD_ALIGNED
#undef STORE
#undef ADD
#undef ADD_RELU_TIMES
#undef TOTAL
#undef VECTORS
#undef EACH_VECTOR
