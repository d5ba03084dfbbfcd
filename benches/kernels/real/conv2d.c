/* A direct convolution layer on planar (CHW) tensors, with no padding */
#include "bench.h"

KERNEL void conv2d(float *RESTRICT out, const float *RESTRICT in, const float *RESTRICT weights, int filters,
                   int channels, int height, int width, int ksize)
{
    int out_h = height - ksize + 1, out_w = width - ksize + 1;
#pragma hlo unroll_and_jam(f: MR) vectorize(x: NR32)
    for (int f = 0; f < filters; f++)
        for (int y = 0; y < out_h; y++)
            for (int x = 0; x < out_w; x++) {
                float sum = 0.0f;
                for (int c = 0; c < channels; c++)
                    for (int ky = 0; ky < ksize; ky++)
                        for (int kx = 0; kx < ksize; kx++)
                            sum += in[(c * height + y + ky) * width + x + kx] *
                                   weights[((f * channels + c) * ksize + ky) * ksize + kx];
                out[(f * out_h + y) * out_w + x] = sum;
            }
}

void run(void)
{
    int filters = size(48), channels = size(32), out_h = size(56), out_w = size(112), ksize = fixed(3);
    int height = out_h + ksize - 1, width = out_w + ksize - 1;
    float *out = checked(random_f32(filters * out_h * out_w)), *in = random_f32(channels * height * width);
    float *weights = random_f32(filters * channels * ksize * ksize);
    while (timing())
        conv2d(out, in, weights, filters, channels, height, width, ksize);
}
