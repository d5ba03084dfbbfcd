/* C = alpha A B + beta C, where A is symmetric and only its lower triangle is read */
#include "bench.h"

KERNEL void symm(int m, int n, double alpha, double beta, double C[RESTRICT m][n], double A[RESTRICT m][m],
                 double B[RESTRICT m][n])
{
    double below;
#pragma hlo tile(j: 4 * LANES64) interchange(j_tile, i) vectorize(j: 4 * LANES64) promote \
    pack(B: j_tile) pack(C: j_tile)
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            below = 0;
            for (int k = 0; k < i; k++) {
                C[k][j] += alpha * B[i][j] * A[i][k];
                below += B[k][j] * A[i][k];
            }
            C[i][j] = beta * C[i][j] + alpha * B[i][j] * A[i][i] + alpha * below;
        }
}

void run(void)
{
    int m = size(1000), n = size(1200);
    void *C = checked(random_f64(m * n)), *A = random_f64(m * m), *B = random_f64(m * n);
    while (timing())
        symm(m, n, 1.5, 1.2, C, A, B);
}
