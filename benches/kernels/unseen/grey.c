/* Interleaved red, green and blue to grey. */
#include "bench.h"

#pragma hlo auto
KERNEL void grey(int h, int w, unsigned char *RESTRICT out, const unsigned char *RESTRICT rgb)
{
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            const unsigned char *pixel = rgb + 3 * (y * w + x);
            out[y * w + x] = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8;
        }
}

void run(void)
{
    int h = size(720), w = size(1280);
    unsigned char *out = checked(random_bytes(h * w)), *rgb = random_bytes(3 * h * w);
    while (timing())
        grey(h, w, out, rgb);
}
