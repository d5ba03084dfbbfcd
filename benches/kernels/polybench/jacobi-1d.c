/* Repeated three-point averaging, from A to B and back */
#include "bench.h"

KERNEL void jacobi_1d(int steps, int n, double A[RESTRICT n], double B[RESTRICT n])
{
#pragma hlo vectorize(i: LANES64)
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            B[i] = (1.0 / 3) * (A[i - 1] + A[i] + A[i + 1]);
        for (int i = 1; i < n - 1; i++)
            A[i] = (1.0 / 3) * (B[i - 1] + B[i] + B[i + 1]);
    }
}

void run(void)
{
    int steps = size(500), n = size(2000);
    void *A = checked(random_f64(n)), *B = checked(random_f64(n));
    while (timing())
        jacobi_1d(steps, n, A, B);
}
