/* A separable blur of an 8-bit image, with weights that add up to 256 */
#include "bench.h"
#include <stdint.h>

struct image {
    int width, height, stride;
    uint8_t *RESTRICT pixels;
};

KERNEL void blur(struct image *RESTRICT dst, struct image *RESTRICT tmp, const struct image *RESTRICT src,
                 const uint8_t *RESTRICT weights, int taps)
{
#pragma hlo vectorize(x: 4 * LANES32)
    for (int y = 0; y < tmp->height; y++)
        for (int x = 0; x < tmp->width; x++) {
            int sum = 128;
            for (int k = 0; k < taps; k++)
                sum += weights[k] * src->pixels[y * src->stride + x + k];
            tmp->pixels[y * tmp->stride + x] = (uint8_t)(sum >> 8);
        }
#pragma hlo vectorize(x: 4 * LANES32)
    for (int y = 0; y < dst->height; y++)
        for (int x = 0; x < dst->width; x++) {
            int sum = 128;
            for (int k = 0; k < taps; k++)
                sum += weights[k] * tmp->pixels[(y + k) * tmp->stride + x];
            dst->pixels[y * dst->stride + x] = (uint8_t)(sum >> 8);
        }
}

static struct image new_image(int width, int height)
{
    int stride = (width + 31) / 32 * 32;
    return (struct image){width, height, stride, random_bytes(height * stride)};
}

void run(void)
{
    static const uint8_t weights[] = {4, 24, 60, 80, 60, 24, 4};
    int width = size(1920), height = size(1080), taps = fixed(sizeof weights);
    struct image src = new_image(width + taps - 1, height + taps - 1);
    struct image tmp = new_image(width, height + taps - 1);
    struct image dst = new_image(width, height);
    checked(dst.pixels);
    while (timing())
        blur(&dst, &tmp, &src, weights, taps);
}
