/* A = Q R by modified Gram-Schmidt */
#include "bench.h"
#include <math.h>

KERNEL void gramschmidt(int m, int n, double A[RESTRICT m][n], double R[RESTRICT n][n], double Q[RESTRICT m][n])
{
    double squares;
    for (int k = 0; k < n; k++) {
        squares = 0;
        for (int i = 0; i < m; i++)
            squares += A[i][k] * A[i][k];
        R[k][k] = sqrt(squares);
        for (int i = 0; i < m; i++)
            Q[i][k] = A[i][k] / R[k][k];
#pragma hlo interchange(i, j) unroll_and_jam(i: 4) vectorize(j: 2 * LANES64) promote
        for (int j = k + 1; j < n; j++) {
            R[k][j] = 0;
            for (int i = 0; i < m; i++)
                R[k][j] += Q[i][k] * A[i][j];
            for (int i = 0; i < m; i++)
                A[i][j] -= Q[i][k] * R[k][j];
        }
    }
}

void run(void)
{
    int m = size(1000), n = size(1200);
    double (*A)[n] = checked(random_f64(m * n));
    /* Q is not checked: its columns after the first m are normalised rounding errors. */
    void *R = checked(random_f64(n * n)), *Q = random_f64(m * n);
    for (int i = 0; i < m; i++)
        A[i][i] = 2 * sqrt(m);
    while (timing())
        gramschmidt(m, n, A, R, Q);
}
