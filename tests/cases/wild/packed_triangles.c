// Walks over packed triangles, and the quadratic subscripts that they amount to. The buffers are adjacent.
// expect: applied
#include "support.h"

enum { N = 13, PACKED = N * (N + 1) / 2 };
static float memory[N + PACKED + N];

static int multiply_lower(float *y, const float *packed, const float *x, int n) {
    int k = 0;
#pragma hlo unroll_and_jam(i: 4)
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int j = 0; j <= i; j++) sum += packed[k++] * x[j];
        y[i] = sum;
    }
    return k;
}

static float *update_upper(float *packed, const float *x, int n) {
#pragma hlo tile(4, 4) vectorize(j: 4)
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) *packed++ += x[i] * x[j];
    return packed;
}

static void distances(float *packed, const float *x, size_t n) {
#pragma hlo interchange
    for (size_t i = 1; i < n; i++)
        for (size_t j = 0; j < i; j++) packed[i * (i - 1) / 2 + j] -= x[i] - x[j];
}

/* The later rows are empty, so the walk isn't quadratic. */
static int short_rows(float *packed, int n, int width) {
    int k = 0;
#pragma hlo vectorize(j: 4)
    for (int i = 0; i < n; i++)
        for (int j = i; j < width; j++) packed[k++] += (float)i;
    return k;
}

int main(void) {
    float *x = memory, *packed = x + N, *y = packed + PACKED;
    for (int n = 0; n <= N; n += n < 2 ? 1 : 11) {
        FILL_ARRAY(float, memory);
        printf("%d\n", multiply_lower(y, packed, x, n));
        printf("%d\n", (int)(update_upper(packed, x, n) - packed));
        distances(packed, x, (size_t)n);
        printf("%d\n", short_rows(packed, n, 6));
        SHOW(memory);
    }
    return 0;
}
