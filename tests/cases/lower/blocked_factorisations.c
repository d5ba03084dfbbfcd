// expect: applied
// Pieces of a split get their own clauses, read-only parts of an updated array are packed, and long rows align.
#include "support.h"
#include <stdlib.h>

static void lu(int n, double A[n][n])
{
#pragma hlo schedule("S0[k,i] -> [i,k,k]; S1[k,i,j] -> [i,j,k]") tile(c2: 8) interchange(c2_tile, c0, c1) \
    split(c1 < 8 * c2_tile + 8) distribute(c0) split(c0 < 8 * c2_tile + 8) \
    only(c1_2) tile(c1: 12) interchange(c1_tile, c0) unroll_and_jam(c0: 2) vectorize(c1: 4) promote pack(A: c1_tile)
    for (int k = 0; k < n; k++)
        for (int i = k + 1; i < n; i++) {
            A[i][k] /= A[k][k];
            for (int j = k + 1; j < n; j++)
                A[i][j] -= A[i][k] * A[k][j];
        }
}

/* The blocks of j start at the diagonal, so they can't be the buffer's panels. */
static void upper_gram(int n, int m, double *gram, const double *x)
{
#pragma hlo tile(j: 64, k: 8) interchange(k_tile, j_tile, i) unroll_and_jam(i: 2) vectorize(j: 4) promote pack(x: j_tile)
    for (int i = 0; i < m; i++)
        for (int j = i; j < m; j++)
            for (int k = 0; k < n; k++)
                gram[i * m + j] += x[k * m + i] * x[k * m + j];
}

static void smooth(int n, double *out, const double *in)
{
#pragma hlo vectorize(i: 8)
    for (int i = 1; i < n - 1; i++)
        out[i] = in[i - 1] + in[i] * in[i + 1];
}

int main(void)
{
    static const int sizes[] = {1, 7, 8, 9, 30, 71};
    for (size_t at = 0; at < COUNT(sizes); at++) {
        int n = sizes[at];
        double *a = malloc(sizeof *a * n * n), *b = malloc(sizeof *b * n * n);
        FILL(double, a, n * n);
        FILL(double, b, n * n);
        upper_gram(n, n, b, a);
        for (int skipped = 0; skipped < 4; skipped++)
            smooth(n * n - skipped, a + (skipped < n ? skipped : 0), b);
        for (int i = 0; i < n; i++)
            a[i * n + i] += 1e12;
        lu(n, (double (*)[n])a);
        SHOW_N(a, n * n);
        SHOW_N(b, n * n);
        free(a);
        free(b);
    }
    return 0;
}
