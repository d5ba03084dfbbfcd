/* Gauss-Seidel sweeps of a nine-point average, in place */
#include "bench.h"

KERNEL void seidel_2d(int steps, int n, double A[RESTRICT n][n])
{
#pragma hlo specialize(n >= 16) skew(j: 2*i) unroll_and_jam(i: 8)
    for (int t = 0; t < steps; t++)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                A[i][j] = (A[i - 1][j - 1] + A[i - 1][j] + A[i - 1][j + 1] + A[i][j - 1] + A[i][j] + A[i][j + 1] +
                           A[i + 1][j - 1] + A[i + 1][j] + A[i + 1][j + 1]) / 9;
}

void run(void)
{
    int steps = size(100), n = size(2000);
    void *A = checked(random_f64(n * n));
    while (timing())
        seidel_2d(steps, n, A);
}
