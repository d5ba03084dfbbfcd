/* Multiplies the last axis of a three-dimensional array by a matrix, in place */
#include "bench.h"

KERNEL void doitgen(int nr, int nq, int n, double A[RESTRICT nr][nq][n], double M[RESTRICT n][n],
                    double row[RESTRICT n])
{
#pragma hlo vectorize(p: 8 * LANES64) promote
    for (int r = 0; r < nr; r++)
        for (int q = 0; q < nq; q++) {
            for (int p = 0; p < n; p++) {
                row[p] = 0;
                for (int s = 0; s < n; s++)
                    row[p] += A[r][q][s] * M[s][p];
            }
            for (int p = 0; p < n; p++)
                A[r][q][p] = row[p];
        }
}

void run(void)
{
    int nr = size(150), nq = size(140), n = size(160);
    void *A = checked(random_f64(nr * nq * n)), *M = random_f64(n * n), *row = random_f64(n);
    while (timing())
        doitgen(nr, nq, n, A, M, row);
}
