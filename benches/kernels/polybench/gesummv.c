/* y = alpha A x + beta B x */
#include "bench.h"

KERNEL void gesummv(int n, double alpha, double beta, double A[RESTRICT n][n], double B[RESTRICT n][n],
                    double Ax[RESTRICT n], double x[RESTRICT n], double y[RESTRICT n])
{
#pragma hlo unroll_and_jam(i: 4) promote
    for (int i = 0; i < n; i++) {
        Ax[i] = 0;
        y[i] = 0;
        for (int j = 0; j < n; j++) {
            Ax[i] += A[i][j] * x[j];
            y[i] += B[i][j] * x[j];
        }
        y[i] = alpha * Ax[i] + beta * y[i];
    }
}

void run(void)
{
    int n = size(1300);
    void *A = random_f64(n * n), *B = random_f64(n * n);
    void *Ax = random_f64(n), *x = random_f64(n), *y = checked(random_f64(n));
    while (timing())
        gesummv(n, 1.5, 1.2, A, B, Ax, x, y);
}
