/* Pearson's correlation matrix of n observations of m variables */
#include "bench.h"
#include <math.h>

KERNEL void correlation(int m, int n, double count, double X[RESTRICT n][m], double corr[RESTRICT m][m],
                        double mean[RESTRICT m], double deviation[RESTRICT m])
{
#pragma hlo specialize(n >= 16) interchange(i, j) unroll_and_jam(i: 4) vectorize(j: 2 * LANES64)
    for (int j = 0; j < m; j++) {
        mean[j] = 0;
        for (int i = 0; i < n; i++)
            mean[j] += X[i][j];
        mean[j] /= count;
    }
#pragma hlo specialize(n >= 16) interchange(i, j) unroll_and_jam(i: 4) vectorize(j: 2 * LANES64)
    for (int j = 0; j < m; j++) {
        deviation[j] = 0;
        for (int i = 0; i < n; i++)
            deviation[j] += (X[i][j] - mean[j]) * (X[i][j] - mean[j]);
        deviation[j] /= count;
        deviation[j] = sqrt(deviation[j]);
        /* A variable that hardly varies is left unscaled. */
        deviation[j] = deviation[j] <= 0.1 ? 1 : deviation[j];
    }
#pragma hlo specialize(n >= 16) vectorize(j: 2 * LANES64)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            X[i][j] -= mean[j];
            X[i][j] /= sqrt(count) * deviation[j];
        }
#pragma hlo specialize(n >= 16) only(S2) tile(j: 2 * NC64, k: KC) interchange(k_tile, j_tile, i) \
    unroll_and_jam(i: MR) vectorize(j: NR64) promote pack(X: j_tile)
    for (int i = 0; i < m - 1; i++) {
        corr[i][i] = 1;
        for (int j = i + 1; j < m; j++) {
            corr[i][j] = 0;
            for (int k = 0; k < n; k++)
                corr[i][j] += X[k][i] * X[k][j];
            corr[j][i] = corr[i][j];
        }
    }
    corr[m - 1][m - 1] = 1;
}

void run(void)
{
    int m = size(1200), n = size(1400);
    void *X = checked(random_f64(n * m)), *corr = checked(random_f64(m * m));
    void *mean = random_f64(m), *deviation = random_f64(m);
    while (timing())
        correlation(m, n, n, X, corr, mean, deviation);
}
