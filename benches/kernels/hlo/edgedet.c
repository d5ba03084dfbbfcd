/* Sobel edge detection with a threshold */
#include "bench.h"
#include <stdlib.h>

KERNEL void edgedet(int h, int w, int threshold, unsigned char in[RESTRICT h][w], unsigned char out[RESTRICT h][w])
{
    static const int slope[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
#pragma hlo unroll(v: full) unroll(u: full) unroll_and_jam(y: 4) vectorize(x: LANES32)
    for (int y = 1; y < h - 1; y++)
        for (int x = 1; x < w - 1; x++) {
            int across = 0, down = 0;
            for (int u = 0; u < 3; u++)
                for (int v = 0; v < 3; v++) {
                    across += slope[u][v] * in[y + u - 1][x + v - 1];
                    down += slope[v][u] * in[y + u - 1][x + v - 1];
                }
            out[y][x] = abs(across) + abs(down) > threshold ? 255 : 0;
        }
}

void run(void)
{
    int h = size(1080), w = size(1920);
    void *in = random_bytes(h * w), *out = checked(random_bytes(h * w));
    while (timing())
        edgedet(h, w, fixed(400), in, out);
}
