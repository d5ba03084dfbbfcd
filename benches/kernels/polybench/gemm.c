/* C = alpha A B + beta C */
#include "bench.h"

KERNEL void gemm(int n, int m, int p, double alpha, double beta, double C[RESTRICT n][m], double A[RESTRICT n][p],
                 double B[RESTRICT p][m])
{
#pragma hlo interchange(j, k) only(S1) tile(j: NC64, k: KC) interchange(k_tile, j_tile, i) \
    unroll_and_jam(i: MR) vectorize(j: NR64) promote pack(B: j_tile)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            C[i][j] *= beta;
        for (int k = 0; k < p; k++)
            for (int j = 0; j < m; j++)
                C[i][j] += alpha * A[i][k] * B[k][j];
    }
}

void run(void)
{
    int n = size(1000), m = size(1100), p = size(1200);
    void *C = checked(random_f64(n * m)), *A = random_f64(n * p), *B = random_f64(p * m);
    while (timing())
        gemm(n, m, p, 1.5, 1.2, C, A, B);
}
