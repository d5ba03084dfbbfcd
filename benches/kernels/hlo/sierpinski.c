/* Sierpinski's carpet: a pixel is a hole if its coordinates have a 1 in the same ternary place */
#include "bench.h"

KERNEL void sierpinski(int n, int levels, unsigned char image[RESTRICT n][n])
{
#pragma hlo vectorize(x: 4 * LANES32)
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            unsigned row = y, column = x, hole = 0;
            for (int level = 0; level < levels; level++) {
                hole |= (row % 3 == 1) & (column % 3 == 1);
                row /= 3;
                column /= 3;
            }
            image[y][x] = hole ? 0 : 255;
        }
}

void run(void)
{
    int n = size(729);
    void *image = checked(random_bytes(n * n));
    while (timing())
        sierpinski(n, fixed(6), image);
}
