// expect: applied
// 48 vectors of sums on AVX2, and 96 on SSE2. The sizes leave every kind of remainder.
#include "support.h"

enum { N = 37, M = 59, P = 23 };
static double a[N * P], b[P * M], c[N * M], sums[400];

static void multiply(int n, int m, int p, double *C, const double *A, const double *B)
{
#pragma hlo tile(i: 16, j: 48, k: 16) interchange(k_tile, i_tile, j_tile) unroll_and_jam(i: 8) vectorize(j: 24) promote
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < p; k++)
                C[i * m + j] += A[i * p + k] * B[k * m + j];
}

static void filter(int n, int taps, double *out, const double *in)
{
#pragma hlo vectorize(i: 256)
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = 0; k < taps; k++)
            sum += in[k] * in[i + k];
        out[i] = sum;
    }
}

int main(void)
{
    FILL_ARRAY(double, a);
    FILL_ARRAY(double, b);
    multiply(N, M, P, c, a, b);
    filter(399, 9, sums, b);
    SHOW(c);
    SHOW(sums);
}
