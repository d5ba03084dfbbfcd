// expect: applied
// `pack`, `promote`, `prefetch` and `idiom`, on arrays with no room to spare, so that a stray access shows.
#include "support.h"
#include <stdlib.h>

#define PRODUCT(clauses)                                                                                               \
    _Pragma(clauses) for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) for (int k = 0; k < n; k++)               \
        c[i * m + j] += a[i * n + k] * b[k * m + j];                                                                   \
    SHOW_N(c, n * m)

static void run(int n, int m, const float *a, float *b, float *c)
{
    PRODUCT("hlo promote");
    PRODUCT("hlo interchange(k, j) promote(a: j)");
    PRODUCT("hlo pack(b: j)");
    PRODUCT("hlo tile(4, 4, 4) pack(a: k_tile) pack(b: k_tile) pack(c: j_tile)");
    PRODUCT("hlo reverse(j) pack(c: i) promote");
    PRODUCT("hlo unroll_and_jam(i: 2) vectorize(j: 4) promote prefetch(b, 16)");
#pragma hlo pack(c: i)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j += 2)
            if (b[i * m + j] > 0) c[i * m + j] = 1;
    SHOW_N(c, n * m);
#pragma hlo prefetch(a, 100) unroll(2)
    for (int i = n - 1; i >= 0; i--)
        c[i] += a[i * n];
#pragma hlo idiom
    for (int i = 0; i < n; i++)
        for (int j = 1; j < m; j++)
            b[i * m + j] = c[i * m + j - 1];
#pragma hlo idiom
    for (int i = n * m - 1; i > 0; i--)
        c[i] = c[i - 1];
#pragma hlo idiom
    for (int i = 0; i < n; i++) {
        b[i] = 0;
        c[i] += 1;
    }
    SHOW_N(b, n * m), SHOW_N(c, n * m);
}

static float *filled(int count)
{
    float *cells = malloc((size_t)count * sizeof *cells);
    FILL(float, cells, count);
    return cells;
}

int main(void)
{
    for (int n = 0; n < 14; n += 1 + n / 2) {
        int m = 14 - n;
        float *a = filled(n * n), *b = filled(n * m), *c = filled(n * m);
        run(n, m, a, b, c);
        free(a), free(b), free(c);
    }
}
