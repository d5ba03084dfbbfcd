/* x += A u;  y += A' v */
#include "bench.h"

KERNEL void mvt(int n, double x[RESTRICT n], double y[RESTRICT n], double u[RESTRICT n], double v[RESTRICT n],
                double A[RESTRICT n][n])
{
#pragma hlo unroll_and_jam(i: 8) promote
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            x[i] += A[i][j] * u[j];
#pragma hlo interchange unroll_and_jam(j: 8) vectorize(i: 2 * LANES64) promote
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            y[i] += A[j][i] * v[j];
}

void run(void)
{
    int n = size(2000);
    void *x = checked(random_f64(n)), *y = checked(random_f64(n));
    void *u = random_f64(n), *v = random_f64(n), *A = random_f64(n * n);
    while (timing())
        mvt(n, x, y, u, v, A);
}
