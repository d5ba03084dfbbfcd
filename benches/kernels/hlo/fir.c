/* An integer finite impulse response filter */
#include "bench.h"

KERNEL void fir(int n, int taps, const int *RESTRICT x, const int *RESTRICT h, int *RESTRICT y)
{
#pragma hlo vectorize(i: 8 * LANES32) promote
    for (int i = 0; i < n; i++) {
        y[i] = 0;
        for (int k = 0; k < taps; k++)
            y[i] += h[k] * x[i + k];
    }
}

void run(void)
{
    int n = size(200000), taps = size(32);
    void *x = random_i32(n + taps, 4096), *h = random_i32(taps, 256), *y = checked(random_i32(n, 1));
    while (timing())
        fir(n, taps, x, h, y);
}
