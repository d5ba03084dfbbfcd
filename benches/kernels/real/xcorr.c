/* Cross-correlation over a range of lags, as in a pitch search */
#include "bench.h"

KERNEL void xcorr(float *RESTRICT out, const float *RESTRICT x, const float *RESTRICT y, int length, int lags)
{
#pragma hlo vectorize(lag: 8 * LANES32)
    for (int lag = 0; lag < lags; lag++) {
        const float *a = x, *b = y + lag;
        float sum = 0.0f;
        int left = length;
        while (left--)
            sum += *a++ * *b++;
        out[lag] = sum;
    }
}

void run(void)
{
    int length = size(4800), lags = size(1000);
    float *out = checked(random_f32(lags)), *x = random_f32(length), *y = random_f32(length + lags);
    while (timing())
        xcorr(out, x, y, length, lags);
}
