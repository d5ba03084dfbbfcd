/* The wave equation on a grid, by leapfrog steps. */
#include "bench.h"

#pragma hlo auto
KERNEL void wave(int steps, int n, float u[RESTRICT n][n], float v[RESTRICT n][n])
{
    for (int t = 0; t < steps; t++) {
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                v[y][x] += 0.125f * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                u[y][x] += v[y][x];
    }
}

void run(void)
{
    int steps = size(40), n = size(1500);
    void *u = checked(random_f32(n * n)), *v = checked(random_f32(n * n));
    while (timing())
        wave(steps, n, u, v);
}
