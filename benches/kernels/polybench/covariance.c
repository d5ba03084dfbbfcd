/* The covariance matrix of n observations of m variables */
#include "bench.h"

KERNEL void covariance(int m, int n, double count, double X[RESTRICT n][m], double cov[RESTRICT m][m],
                       double mean[RESTRICT m])
{
#pragma hlo specialize(n >= 16) interchange(i, j) unroll_and_jam(i: 4) vectorize(j: 2 * LANES64)
    for (int j = 0; j < m; j++) {
        mean[j] = 0;
        for (int i = 0; i < n; i++)
            mean[j] += X[i][j];
        mean[j] /= count;
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            X[i][j] -= mean[j];
#pragma hlo specialize(n >= 16) only(S1) tile(j: 2 * NC64, k: KC) interchange(k_tile, j_tile, i) \
    unroll_and_jam(i: MR) vectorize(j: NR64) promote pack(X: j_tile)
    for (int i = 0; i < m; i++)
        for (int j = i; j < m; j++) {
            cov[i][j] = 0;
            for (int k = 0; k < n; k++)
                cov[i][j] += X[k][i] * X[k][j];
            cov[i][j] /= count - 1;
            cov[j][i] = cov[i][j];
        }
}

void run(void)
{
    int m = size(1200), n = size(1400);
    void *X = checked(random_f64(n * m)), *cov = checked(random_f64(m * m)), *mean = random_f64(m);
    while (timing())
        covariance(m, n, n, X, cov, mean);
}
