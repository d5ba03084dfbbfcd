// Helpers that fill the caller's locals through pointers, take structs by value, and assert their bounds.
// expect: applied
#include "support.h"
#include <assert.h>
#include <string.h>

enum { W = 19, H = 11 };
typedef struct { int width, height; float *data; } image;
static float in[3 * W * H], out[8 * W * H];

static void cross(float *r, const float *a, const float *b) {
    r[0] = a[1] * b[2] - a[2] * b[1];
    r[1] = a[2] * b[0] - a[0] * b[2];
    r[2] = a[0] * b[1] - a[1] * b[0];
}

static void split(float x, float *low, float *high) {
    *low = x * .25f;
    *high = x - *low;
}

static float get(image from, int x, int y) {
    assert(x < from.width && y * from.width + x < from.width * from.height);
    return from.data[y * from.width + x];
}

static void put(image to, int x, int y, float value) {
    if (x < 0 || x >= to.width || y >= to.height) return;
    to.data[y * to.width + x] = value;
}

static void areas(float *area, const float *points, int n, int m) {
    float normal[3];
#pragma hlo interchange
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            cross(normal, points + 3 * i, points + 3 * j);
            area[j * n + i] = normal[0] + normal[1] * normal[2];
        }
}

static void bands(float *y, const float *x, int n) {
#pragma hlo vectorize(4)
    for (int i = 0; i < n; i++) {
        float low, high;
        split(x[i], &low, &high);
        y[i] = low * high;
    }
}

static void folded(float *y, const float *x, int n, int m) {
#pragma hlo interchange
    for (int i = 0; i < n; i++) {
        float bins[8];
        memset(bins, 0, sizeof bins);
        for (int j = 0; j < m; j++) bins[j & 7] += x[i * m + j];
        memcpy(y + 8 * i, bins, sizeof bins);
    }
}

static void transpose(image to, image from) {
#pragma hlo tile(4, 4)
    for (int y = 0; y < from.height; y++)
        for (int x = 0; x < from.width; x++) put(to, y, x, get(from, x, y));
}

int main(void) {
    FILL_ARRAY(float, in);
    areas(out, in, W, H), SHOW(out);
    bands(out, in, W * H), SHOW(out);
    folded(out, in, H, W), SHOW(out);
    transpose((image){H, W, out}, (image){W, H, in}), SHOW(out);
    return 0;
}
