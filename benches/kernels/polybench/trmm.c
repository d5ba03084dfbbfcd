/* B = alpha A' B, where A is lower triangular with a unit diagonal */
#include "bench.h"

KERNEL void trmm(int m, int n, double alpha, double A[RESTRICT m][m], double B[RESTRICT m][n])
{
#pragma hlo tile(i: 4 * MR, j: NR64) unroll_and_jam(i: MR) vectorize(j: NR64) promote pack(A: i_tile)
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            for (int k = i + 1; k < m; k++)
                B[i][j] += A[k][i] * B[k][j];
            B[i][j] *= alpha;
        }
}

void run(void)
{
    int m = size(1000), n = size(1200);
    void *A = random_f64(m * m), *B = checked(random_f64(m * n));
    while (timing())
        trmm(m, n, 1.5, A, B);
}
