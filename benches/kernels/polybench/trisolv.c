/* Solves L x = b by forward substitution */
#include "bench.h"

KERNEL void trisolv(int n, double L[RESTRICT n][n], double x[RESTRICT n], double b[RESTRICT n])
{
#pragma hlo specialize(n >= 16) \
    schedule("S0[i] -> [i,-1]; S1[i,j] -> [i,j]; S2[i] -> [i,i]") unroll_and_jam(c0: 8) promote
    for (int i = 0; i < n; i++) {
        x[i] = b[i];
        for (int j = 0; j < i; j++)
            x[i] -= L[i][j] * x[j];
        x[i] /= L[i][i];
    }
}

void run(void)
{
    int n = size(2000);
    void *L = dominant_f64(n), *x = checked(random_f64(n)), *b = random_f64(n);
    while (timing())
        trisolv(n, L, x, b);
}
