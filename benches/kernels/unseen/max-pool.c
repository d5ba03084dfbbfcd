/* The greatest of each two by two square of a feature map. */
#include "bench.h"

#pragma hlo auto
KERNEL void max_pool(int h, int w, float *RESTRICT out, const float *RESTRICT in)
{
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            float best = in[4 * y * w + 2 * x];
            for (int dy = 0; dy < 2; dy++)
                for (int dx = 0; dx < 2; dx++) {
                    float value = in[(2 * y + dy) * 2 * w + 2 * x + dx];
                    best = value > best ? value : best;
                }
            out[y * w + x] = best;
        }
}

void run(void)
{
    int h = size(256), w = size(256);
    float *out = checked(random_f32(h * w)), *in = random_f32(4 * h * w);
    while (timing())
        max_pool(h, w, out, in);
}
