/* Repeated five-point averaging, from A to B and back */
#include "bench.h"

KERNEL void jacobi_2d(int steps, int n, double A[RESTRICT n][n], double B[RESTRICT n][n])
{
#pragma hlo specialize(n >= 16) schedule("S0[t,i,j] -> [t, 2*t+i, j]; S1[t,i,j] -> [t, 2*t+i+1, j]") \
    tile(c0: 8, c1: 2) distribute(c2) vectorize(c2: 4 * LANES64)
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                B[i][j] = 0.2 * (A[i][j] + A[i][j - 1] + A[i][j + 1] + A[i + 1][j] + A[i - 1][j]);
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                A[i][j] = 0.2 * (B[i][j] + B[i][j - 1] + B[i][j + 1] + B[i + 1][j] + B[i - 1][j]);
    }
}

void run(void)
{
    int steps = size(500), n = size(1300);
    void *A = checked(random_f64(n * n)), *B = checked(random_f64(n * n));
    while (timing())
        jacobi_2d(steps, n, A, B);
}
