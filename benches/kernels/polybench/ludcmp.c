/* Solves A x = b: LU factors with scalar accumulators, then forward and back substitution */
#include "bench.h"

KERNEL void ludcmp(int n, double A[RESTRICT n][n], double b[RESTRICT n], double x[RESTRICT n], double y[RESTRICT n])
{
    double rest;
#pragma hlo specialize(n >= 16) \
    schedule("S0[i,j] -> [i,j,-1]; S1[i,j,k] -> [i,j,k]; S2[i,j] -> [i,j,j]; S3[i,j] -> [i,j,-1]; S4[i,j,k] -> [i,j,k]; S5[i,j] -> [i,j,i]") \
    tile(c2: 64) interchange(c2_tile, c0, c1) split(c1 < 64 * c2_tile + 63) distribute(c0) \
    split(c0 < 64 * c2_tile + 63) only(c1_2) vectorize(c1: NR64) \
    only(c0_2) tile(c1_2: 32) interchange(c1_tile, c0) only(c1_tile) unroll_and_jam(c0: MR) pack(A: c1_tile)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) {
            rest = A[i][j];
            for (int k = 0; k < j; k++)
                rest -= A[i][k] * A[k][j];
            A[i][j] = rest / A[j][j];
        }
        for (int j = i; j < n; j++) {
            rest = A[i][j];
            for (int k = 0; k < i; k++)
                rest -= A[i][k] * A[k][j];
            A[i][j] = rest;
        }
    }
    for (int i = 0; i < n; i++) {
        rest = b[i];
        for (int j = 0; j < i; j++)
            rest -= A[i][j] * y[j];
        y[i] = rest;
    }
    for (int i = n - 1; i >= 0; i--) {
        rest = y[i];
        for (int j = i + 1; j < n; j++)
            rest -= A[i][j] * x[j];
        x[i] = rest / A[i][i];
    }
}

void run(void)
{
    int n = size(2000);
    void *A = checked(dominant_f64(n)), *b = random_f64(n), *x = checked(random_f64(n)), *y = random_f64(n);
    while (timing())
        ludcmp(n, A, b, x, y);
}
