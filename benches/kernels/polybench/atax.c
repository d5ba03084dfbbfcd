/* y = A' (A x) */
#include "bench.h"

KERNEL void atax(int m, int n, double A[RESTRICT m][n], double x[RESTRICT n], double y[RESTRICT n],
                 double Ax[RESTRICT m])
{
    for (int j = 0; j < n; j++)
        y[j] = 0;
#pragma hlo unroll_and_jam(i: 8) promote
    for (int i = 0; i < m; i++) {
        Ax[i] = 0;
        for (int j = 0; j < n; j++)
            Ax[i] += A[i][j] * x[j];
#pragma hlo vectorize(j: 2 * LANES64)
        for (int j = 0; j < n; j++)
            y[j] += A[i][j] * Ax[i];
    }
}

void run(void)
{
    int m = size(1900), n = size(2100);
    void *A = random_f64(m * n), *x = random_f64(n), *y = checked(random_f64(n)), *Ax = random_f64(m);
    while (timing())
        atax(m, n, A, x, y, Ax);
}
