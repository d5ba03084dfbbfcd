/* A = L U in place, row by row, with no pivoting */
#include "bench.h"

KERNEL void lu(int n, double A[RESTRICT n][n])
{
#pragma hlo schedule("S0[i,j,k] -> [i,j,k]; S1[i,j] -> [i,j,j]; S2[i,j,k] -> [i,j,k]") \
    tile(c0: MC, c1: NR64, c2: KC / 2) interchange(c2_tile, c0_tile, c1_tile) \
    unroll_and_jam(c0: MR) vectorize(c1: NR64) promote
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) {
            for (int k = 0; k < j; k++)
                A[i][j] -= A[i][k] * A[k][j];
            A[i][j] /= A[j][j];
        }
        for (int j = i; j < n; j++)
            for (int k = 0; k < i; k++)
                A[i][j] -= A[i][k] * A[k][j];
    }
}

void run(void)
{
    int n = size(2000);
    void *A = checked(dominant_f64(n));
    while (timing())
        lu(n, A);
}
