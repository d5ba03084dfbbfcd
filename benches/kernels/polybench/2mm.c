/* D = alpha A B C + beta D */
#include "bench.h"

KERNEL void two_products(int n, int m, int p, int q, double alpha, double beta, double AB[RESTRICT n][m],
                         double A[RESTRICT n][p], double B[RESTRICT p][m], double C[RESTRICT m][q],
                         double D[RESTRICT n][q])
{
#pragma hlo tile(j: NC64, k: KC) interchange(k_tile, j_tile, i) \
    unroll_and_jam(i: MR) vectorize(j: NR64) promote pack(B: j_tile)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            AB[i][j] = 0;
            for (int k = 0; k < p; k++)
                AB[i][j] += alpha * A[i][k] * B[k][j];
        }
#pragma hlo tile(j: NC64, k: KC) interchange(k_tile, j_tile, i) \
    unroll_and_jam(i: MR) vectorize(j: NR64) promote pack(C: j_tile)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < q; j++) {
            D[i][j] *= beta;
            for (int k = 0; k < m; k++)
                D[i][j] += AB[i][k] * C[k][j];
        }
}

void run(void)
{
    int n = size(800), m = size(900), p = size(1100), q = size(1200);
    void *AB = random_f64(n * m), *A = random_f64(n * p), *B = random_f64(p * m), *C = random_f64(m * q);
    void *D = checked(random_f64(n * q));
    while (timing())
        two_products(n, m, p, q, 1.5, 1.2, AB, A, B, C, D);
}
