/* The 8 x 8 discrete cosine transform in fixed point: along the rows of each block, then down its columns */
#include "bench.h"
#include <math.h>

enum { POINT = 8 };

KERNEL void rcdct(int n, int basis[RESTRICT 8][8], int in[RESTRICT n][8][8], int out[RESTRICT n][8][8])
{
    int rows[8][8];
#pragma hlo vectorize(j: 8) unroll(k: full)
    for (int b = 0; b < n; b++) {
        for (int i = 0; i < 8; i++)
            for (int j = 0; j < 8; j++) {
                int sum = 0;
                for (int k = 0; k < 8; k++)
                    sum += in[b][i][k] * basis[j][k];
                rows[i][j] = sum >> POINT;
            }
        for (int i = 0; i < 8; i++)
            for (int j = 0; j < 8; j++) {
                int sum = 0;
                for (int k = 0; k < 8; k++)
                    sum += basis[i][k] * rows[k][j];
                out[b][i][j] = sum >> POINT;
            }
    }
}

void run(void)
{
    int n = size(10000);
    int (*basis)[8] = random_i32(64, 1);
    void *in = random_i32(n * 64, 256), *out = checked(random_i32(n * 64, 1));
    for (int i = 0; i < 8; i++)
        for (int k = 0; k < 8; k++)
            basis[i][k] = lround((1 << POINT) * sqrt(i ? 0.25 : 0.125) * cos((2 * k + 1) * i * acos(-1) / 16));
    while (timing())
        rcdct(n, basis, in, out);
}
