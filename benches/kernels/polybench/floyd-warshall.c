/* The shortest distances between all pairs of vertices */
#include "bench.h"

KERNEL void floyd_warshall(int n, int D[RESTRICT n][n])
{
#pragma hlo split(j == k) vectorize(j: 4 * LANES32) promote
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                D[i][j] = D[i][j] < D[i][k] + D[k][j] ? D[i][j] : D[i][k] + D[k][j];
}

void run(void)
{
    int n = size(1700);
    void *D = checked(random_i32(n * n, 1000000));
    while (timing())
        floyd_warshall(n, D);
}
