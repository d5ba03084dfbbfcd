/* A 127-tap audio filter. The input starts with the `taps - 1` samples of history. */
#include "bench.h"
#include <stddef.h>

KERNEL void fir(float *RESTRICT out, const float *RESTRICT in, size_t count, const float *RESTRICT coeffs, size_t taps)
{
#pragma hlo vectorize(n: 8 * LANES32)
    for (size_t n = 0; n < count; n++) {
        float acc = 0.0f;
        for (size_t k = 0; k < taps; k++)
            acc += coeffs[k] * in[n + taps - 1 - k];
        out[n] = acc;
    }
}

void run(void)
{
    int count = size(192000), taps = size(127);
    float *out = checked(random_f32(count)), *in = random_f32(count + taps - 1), *coeffs = random_f32(taps);
    while (timing())
        fir(out, in, count, coeffs, taps);
}
