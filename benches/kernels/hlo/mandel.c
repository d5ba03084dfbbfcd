/* Escape times of the Mandelbrot set, in fixed point */
#include "bench.h"

enum { POINT = 12, ONE = 1 << POINT };

KERNEL void mandel(int h, int w, int limit, int escape[RESTRICT h][w])
{
#pragma hlo vectorize(x: 4 * LANES32)
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            int c_re = 3 * ONE * x / w - 2 * ONE, c_im = 2 * ONE * y / h - ONE;
            int re = 0, im = 0, count = 0;
            for (int k = 0; k < limit; k++) {
                int re2 = re * re >> POINT, im2 = im * im >> POINT;
                if (re2 + im2 <= 4 * ONE) {
                    im = (re * im >> (POINT - 1)) + c_im;
                    re = re2 - im2 + c_re;
                    count++;
                }
            }
            escape[y][x] = count;
        }
}

void run(void)
{
    int h = size(480), w = size(640);
    void *escape = checked(random_i32(h * w, 1));
    while (timing())
        mandel(h, w, size(64), escape);
}
