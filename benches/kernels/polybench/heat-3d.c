/* Explicit steps of the heat equation in a cube, from A to B and back */
#include "bench.h"

#define STEP(U)                                                                                                    \
    (0.125 * (U[i + 1][j][k] - 2 * U[i][j][k] + U[i - 1][j][k]) +                                                  \
     0.125 * (U[i][j + 1][k] - 2 * U[i][j][k] + U[i][j - 1][k]) +                                                  \
     0.125 * (U[i][j][k + 1] - 2 * U[i][j][k] + U[i][j][k - 1]) + U[i][j][k])

KERNEL void heat_3d(int steps, int n, double A[RESTRICT n][n][n], double B[RESTRICT n][n][n])
{
#pragma hlo schedule("S0[t,i,j,k] -> [t, 2*t+i, 2*t+j, k]; S1[t,i,j,k] -> [t, 2*t+i+1, 2*t+j+1, k]") \
    tile(c0: 4, c1: 2, c2: 12) distribute(c3) vectorize(c3: 2 * LANES64)
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                for (int k = 1; k < n - 1; k++)
                    B[i][j][k] = STEP(A);
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                for (int k = 1; k < n - 1; k++)
                    A[i][j][k] = STEP(B);
    }
}

void run(void)
{
    int steps = size(500), n = size(120);
    void *A = checked(random_f64(n * n * n)), *B = checked(random_f64(n * n * n));
    while (timing())
        heat_3d(steps, n, A, B);
}
