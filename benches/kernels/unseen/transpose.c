/* A matrix transposed into another. */
#include "bench.h"

#pragma hlo auto
KERNEL void transpose(int n, int m, float *RESTRICT out, const float *RESTRICT in)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            out[j * n + i] = in[i * m + j];
}

void run(void)
{
    int n = size(2048), m = size(1500);
    float *out = checked(random_f32(n * m)), *in = random_f32(n * m);
    while (timing())
        transpose(n, m, out, in);
}
