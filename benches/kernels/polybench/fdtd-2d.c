/* Yee's scheme for a transverse electric wave, driven along one edge */
#include "bench.h"

KERNEL void fdtd_2d(int steps, int n, int m, double ex[RESTRICT n][m], double ey[RESTRICT n][m],
                    double hz[RESTRICT n][m], double source[RESTRICT steps])
{
#pragma hlo specialize(n >= 16) \
    schedule("S0[t,j] -> [t, t, t+j]; S1[t,i,j] -> [t, t+i, t+j]; S2[t,i,j] -> [t, t+i, t+j]; S3[t,i,j] -> [t, t+i+1, t+j+1]") \
    tile(c0: 10, c1: 2) distribute(c2) vectorize(c2: 2 * LANES64)
    for (int t = 0; t < steps; t++) {
        for (int j = 0; j < m; j++)
            ey[0][j] = source[t];
        for (int i = 1; i < n; i++)
            for (int j = 0; j < m; j++)
                ey[i][j] -= 0.5 * (hz[i][j] - hz[i - 1][j]);
        for (int i = 0; i < n; i++)
            for (int j = 1; j < m; j++)
                ex[i][j] -= 0.5 * (hz[i][j] - hz[i][j - 1]);
        for (int i = 0; i < n - 1; i++)
            for (int j = 0; j < m - 1; j++)
                hz[i][j] -= 0.7 * (ex[i][j + 1] - ex[i][j] + ey[i + 1][j] - ey[i][j]);
    }
}

void run(void)
{
    int steps = size(500), n = size(1000), m = size(1200);
    void *ex = checked(random_f64(n * m)), *ey = checked(random_f64(n * m)), *hz = checked(random_f64(n * m));
    void *source = random_f64(steps);
    while (timing())
        fdtd_2d(steps, n, m, ex, ey, hz, source);
}
