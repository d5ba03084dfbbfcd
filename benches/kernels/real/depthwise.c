/* A depthwise convolution layer with bias and ReLU6 on interleaved (HWC) tensors, with no padding */
#include "bench.h"

static inline float relu6(float value)
{
    return value < 0.0f ? 0.0f : value > 6.0f ? 6.0f : value;
}

KERNEL void depthwise(float *RESTRICT out, const float *RESTRICT in, const float *RESTRICT weights,
                      const float *RESTRICT bias, int height, int width, int channels, int ksize)
{
    int out_h = height - ksize + 1, out_w = width - ksize + 1;
#pragma hlo unroll_and_jam(x: 4) vectorize(c: 2 * LANES32)
    for (int y = 0; y < out_h; y++)
        for (int x = 0; x < out_w; x++)
            for (int c = 0; c < channels; c++) {
                float sum = bias[c];
                for (int ky = 0; ky < ksize; ky++)
                    for (int kx = 0; kx < ksize; kx++)
                        sum += in[((y + ky) * width + x + kx) * channels + c] *
                               weights[(ky * ksize + kx) * channels + c];
                out[(y * out_w + x) * channels + c] = relu6(sum);
            }
}

void run(void)
{
    int out_h = size(56), out_w = size(56), channels = size(144), ksize = fixed(3);
    int height = out_h + ksize - 1, width = out_w + ksize - 1;
    float *out = checked(random_f32(out_h * out_w * channels)), *in = random_f32(height * width * channels);
    float *weights = random_f32(ksize * ksize * channels), *bias = random_f32(channels);
    while (timing())
        depthwise(out, in, weights, bias, height, width, channels, ksize);
}
