/* Each row divided by its root mean square. */
#include "bench.h"
#include <math.h>

#pragma hlo auto
KERNEL void rms_norm(int rows, int width, float *RESTRICT out, const float *RESTRICT in, const float *RESTRICT gain)
{
    for (int r = 0; r < rows; r++) {
        float squares = 0;
        for (int i = 0; i < width; i++)
            squares += in[r * width + i] * in[r * width + i];
        float scale = 1 / sqrtf(squares / width + 1e-5f);
        for (int i = 0; i < width; i++)
            out[r * width + i] = in[r * width + i] * scale * gain[i];
    }
}

void run(void)
{
    int rows = size(256), width = size(768);
    float *out = checked(random_f32(rows * width)), *in = random_f32(rows * width), *gain = random_f32(width);
    while (timing())
        rms_norm(rows, width, out, in, gain);
}
