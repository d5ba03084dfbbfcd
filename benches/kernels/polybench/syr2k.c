/* The lower triangle of C = alpha (A B' + B A') + beta C */
#include "bench.h"

KERNEL void syr2k(int n, int m, double alpha, double beta, double C[RESTRICT n][n], double A[RESTRICT n][m],
                  double B[RESTRICT n][m])
{
#pragma hlo specialize(n >= 16) \
    interchange(j, k) only(S1) tile(j: 2 * NC64, k: KC / 2) interchange(k_tile, j_tile, i) \
    unroll_and_jam(i: 4) vectorize(j: NR64) promote pack(A: j_tile) pack(B: j_tile)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++)
            C[i][j] *= beta;
        for (int k = 0; k < m; k++)
            for (int j = 0; j <= i; j++)
                C[i][j] += A[j][k] * alpha * B[i][k] + B[j][k] * alpha * A[i][k];
    }
}

void run(void)
{
    int n = size(1200), m = size(1000);
    void *C = checked(random_f64(n * n)), *A = random_f64(n * m), *B = random_f64(n * m);
    while (timing())
        syr2k(n, m, 1.5, 1.2, C, A, B);
}
