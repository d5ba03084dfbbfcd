// Subscripts scaled by run-time ratios, and rows chosen at an edge. The guard must pass for adjacent buffers.
// expect: applied
#include "support.h"

enum { W = 17, H = 9, SIZE = W * H };
static float memory[3 * SIZE];

static void nearest(float *out, const float *in, int w, int h, int new_w, int new_h) {
#pragma hlo tile(4, 4)
    for (int y = 0; y < new_h; y++)
        for (int x = 0; x < new_w; x++) out[y * new_w + x] = in[y * h / new_h * w + x * w / new_w];
}

static void fixed_point(float *out, const float *in, int n, int position, int step) {
#pragma hlo vectorize(4)
    for (int i = 0; i < n; i++, position += step) out[i] = in[position >> 16];
}

static void vertical_blur(float *out, const float *in, int w, int h) {
#pragma hlo unroll_and_jam(y: 2) vectorize(x: 4)
    for (int y = 0; y < h; y++) {
        const float *row = in + y * w, *above = y > 0 ? row - w : row;
        int below = y * w;
        if (y + 1 < h) below += w;
        for (int x = 0; x < w; x++) out[y * w + x] = above[x] + row[x] + in[below + x];
    }
}

int main(void) {
    float *in = memory + SIZE;
    FILL_ARRAY(float, memory);
    for (float *out = memory; out < memory + 3 * SIZE; out += 2 * SIZE) {
        nearest(out, in, W, H, 11, 13), SHOW(memory);
        fixed_point(out, in, 100, 7, 99999), SHOW(memory);
        fixed_point(out, in, 100, (SIZE - 1) << 16, -70000), SHOW(memory);
        vertical_blur(out, in, W, H), SHOW(memory);
    }
    return 0;
}
