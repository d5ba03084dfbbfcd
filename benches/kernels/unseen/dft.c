/* The complex product of a matrix of twiddle factors and a signal. */
#include "bench.h"

#pragma hlo auto
KERNEL void dft(int n, const float *RESTRICT cosines, const float *RESTRICT sines, const float *RESTRICT in,
                float *RESTRICT out)
{
    for (int k = 0; k < n; k++) {
        float re = 0, im = 0;
        for (int t = 0; t < n; t++) {
            re += in[2 * t] * cosines[k * n + t] + in[2 * t + 1] * sines[k * n + t];
            im += in[2 * t + 1] * cosines[k * n + t] - in[2 * t] * sines[k * n + t];
        }
        out[2 * k] = re;
        out[2 * k + 1] = im;
    }
}

void run(void)
{
    int n = size(500);
    float *cosines = random_f32(n * n), *sines = random_f32(n * n);
    float *in = random_f32(2 * n), *out = checked(random_f32(2 * n));
    while (timing())
        dft(n, cosines, sines, in, out);
}
