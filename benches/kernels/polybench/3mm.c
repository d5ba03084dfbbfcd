/* G = (A B) (C D) */
#include "bench.h"

KERNEL void three_products(int n, int m, int p, int q, int r, double AB[RESTRICT n][m], double A[RESTRICT n][p],
                           double B[RESTRICT p][m], double CD[RESTRICT m][q], double C[RESTRICT m][r],
                           double D[RESTRICT r][q], double G[RESTRICT n][q])
{
#pragma hlo tile(j: NC64, k: KC) interchange(k_tile, j_tile, i) \
    unroll_and_jam(i: MR) vectorize(j: NR64) promote pack(B: j_tile)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            AB[i][j] = 0;
            for (int k = 0; k < p; k++)
                AB[i][j] += A[i][k] * B[k][j];
        }
#pragma hlo tile(j: NC64, k: KC) interchange(k_tile, j_tile, i) \
    unroll_and_jam(i: MR) vectorize(j: NR64) promote pack(D: j_tile)
    for (int i = 0; i < m; i++)
        for (int j = 0; j < q; j++) {
            CD[i][j] = 0;
            for (int k = 0; k < r; k++)
                CD[i][j] += C[i][k] * D[k][j];
        }
#pragma hlo tile(j: NC64, k: KC) interchange(k_tile, j_tile, i) \
    unroll_and_jam(i: MR) vectorize(j: NR64) promote pack(CD: j_tile)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < q; j++) {
            G[i][j] = 0;
            for (int k = 0; k < m; k++)
                G[i][j] += AB[i][k] * CD[k][j];
        }
}

void run(void)
{
    int n = size(800), m = size(900), p = size(1000), q = size(1100), r = size(1200);
    void *AB = random_f64(n * m), *A = random_f64(n * p), *B = random_f64(p * m);
    void *CD = random_f64(m * q), *C = random_f64(m * r), *D = random_f64(r * q), *G = checked(random_f64(n * q));
    while (timing())
        three_products(n, m, p, q, r, AB, A, B, CD, C, D, G);
}
