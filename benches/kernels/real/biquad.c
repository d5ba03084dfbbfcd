/* A bank of second-order filters in transposed direct form II, one for each channel of interleaved audio */
#include "bench.h"

struct coefficients {
    float b0, b1, b2, a1, a2;
};

struct state {
    float z1, z2;
};

KERNEL void biquad(const struct coefficients *RESTRICT filter, struct state *RESTRICT state, const float *RESTRICT in,
                   float *RESTRICT out, int channels, int frames)
{
#pragma hlo vectorize(c: 2 * LANES32) promote
    for (int c = 0; c < channels; c++) {
        float z1 = state[c].z1, z2 = state[c].z2;
        for (int n = 0; n < frames; n++) {
            float x = in[n * channels + c];
            float y = filter[c].b0 * x + z1;
            z1 = filter[c].b1 * x - filter[c].a1 * y + z2;
            z2 = filter[c].b2 * x - filter[c].a2 * y;
            out[n * channels + c] = y;
        }
        state[c].z1 = z1;
        state[c].z2 = z2;
    }
}

void run(void)
{
    int channels = size(48), frames = size(4800);
    struct coefficients *filter = random_f32(5 * channels);
    struct state *state = checked(random_f32(2 * channels));
    float *in = random_f32(frames * channels), *out = checked(random_f32(frames * channels));
    /* The poles are inside the unit circle when |a1| < 1 + a2 < 2. */
    for (int c = 0; c < channels; c++)
        filter[c].a2 = 0.5f + 0.25f * filter[c].a2;
    while (timing())
        biquad(filter, state, in, out, channels, frames);
}
