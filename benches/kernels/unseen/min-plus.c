/* One step of shortest paths: a product with minimum for sum, and sum for product. */
#include "bench.h"

#pragma hlo auto
KERNEL void min_plus(int n, int d[RESTRICT n][n], int a[RESTRICT n][n], int b[RESTRICT n][n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int best = d[i][j];
            for (int k = 0; k < n; k++)
                best = a[i][k] + b[k][j] < best ? a[i][k] + b[k][j] : best;
            d[i][j] = best;
        }
}

void run(void)
{
    int n = size(400);
    void *d = checked(random_i32(n * n, 9000)), *a = random_i32(n * n, 9000), *b = random_i32(n * n, 9000);
    while (timing())
        min_plus(n, d, a, b);
}
