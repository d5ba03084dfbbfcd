/* A += u1 v1' + u2 v2';  x += beta A' y + z;  w += alpha A x */
#include "bench.h"

KERNEL void gemver(int n, double alpha, double beta, double A[RESTRICT n][n], double u1[RESTRICT n],
                   double v1[RESTRICT n], double u2[RESTRICT n], double v2[RESTRICT n], double w[RESTRICT n],
                   double x[RESTRICT n], double y[RESTRICT n], double z[RESTRICT n])
{
#pragma hlo unroll_and_jam(i: 4) vectorize(j: 2 * LANES64) promote
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            A[i][j] = A[i][j] + u1[i] * v1[j] + u2[i] * v2[j];
#pragma hlo interchange unroll_and_jam(j: 8) vectorize(i: 2 * LANES64) promote
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            x[i] += beta * A[j][i] * y[j];
    for (int i = 0; i < n; i++)
        x[i] += z[i];
#pragma hlo unroll_and_jam(i: 8) promote
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            w[i] += alpha * A[i][j] * x[j];
}

void run(void)
{
    int n = size(2000);
    void *A = checked(random_f64(n * n)), *w = checked(random_f64(n)), *x = checked(random_f64(n));
    void *u1 = random_f64(n), *v1 = random_f64(n), *u2 = random_f64(n), *v2 = random_f64(n);
    void *y = random_f64(n), *z = random_f64(n);
    while (timing())
        gemver(n, 1.5, 1.2, A, u1, v1, u2, v2, w, x, y, z);
}
