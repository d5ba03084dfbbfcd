// expect: applied
// options: --remarks
// says: fuse(y: 3) only(S1) shift(y: 1) only(S2) shift(y: 1)
#include "support.h"

enum { H = 21, W = 45 };
static float image[H][W], across[H][W], blurred[H][W];

#pragma hlo auto
static void sharpen(int h, int w, float in[h][w], float tmp[h][w], float out[h][w])
{
    for (int y = 0; y < h; y++)
        for (int x = 1; x < w - 1; x++)
            tmp[y][x] = in[y][x - 1] + in[y][x] + in[y][x + 1];
    for (int y = 1; y < h - 1; y++)
        for (int x = 1; x < w - 1; x++)
            out[y][x] = tmp[y - 1][x] + tmp[y][x] + tmp[y + 1][x];
    for (int y = 1; y < h - 1; y++)
        for (int x = 1; x < w - 1; x++)
            out[y][x] = 2 * in[y][x] - out[y][x] * 0.125f;
}

int main(void)
{
    FILL_ARRAY(float, image);
    sharpen(H, W, image, across, blurred);
    SHOW(across);
    SHOW(blurred);
}
