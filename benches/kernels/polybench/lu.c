/* A = L U in place, row by row, with no pivoting */
#include "bench.h"

KERNEL void lu(int n, double A[RESTRICT n][n])
{
#pragma hlo specialize(n >= 16) schedule("S0[i,j,k] -> [i,j,k]; S1[i,j] -> [i,j,j]; S2[i,j,k] -> [i,j,k]") \
    tile(c2: 64) interchange(c2_tile, c0, c1) split(c1 < 64 * c2_tile + 64) distribute(c0) \
    split(c0 < 64 * c2_tile + 64) only(c1_1) unroll_and_jam(c0: 8) promote \
    only(c1_2) tile(c1: 2 * NC64) interchange(c1_tile, c0) \
    unroll_and_jam(c0: MR) vectorize(c1: NR64) promote pack(A: c1_tile)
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
