/* A summed-area table. */
#include "bench.h"

#pragma hlo auto
KERNEL void summed_area(int h, int w, int sums[RESTRICT h][w], unsigned char image[RESTRICT h][w])
{
    for (int y = 1; y < h; y++)
        for (int x = 1; x < w; x++)
            sums[y][x] = image[y][x] + sums[y - 1][x] + sums[y][x - 1] - sums[y - 1][x - 1];
}

void run(void)
{
    int h = size(1080), w = size(1920);
    void *sums = checked(random_i32(h * w, 100)), *image = random_bytes(h * w);
    while (timing())
        summed_area(h, w, sums, image);
}
