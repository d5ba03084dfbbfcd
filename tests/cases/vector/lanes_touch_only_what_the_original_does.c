// expect: applied
#include "lanes.h"

struct pixel { unsigned char r, g, b; };
struct padded { float x; __attribute__((aligned(8))) float y; };

int main(void) {
    /* Each ends at the last element that is used, so that the sanitiser sees any load beyond it. */
    float *pairs = malloc(127 * sizeof *pairs), *few = malloc(10 * sizeof *few);
    short (*rows)[4] = malloc(64 * sizeof *rows);
    static struct pixel pixels[64];
    static struct padded points[64];
    prepare();
    FILL(float, pairs, 127);
    FILL(float, few, 10);
    FILL(short, rows, 256);
    FILL_ARRAY(float, points);
    memcpy(pixels, &in, sizeof pixels);
    for (int i = 0; i < N; i++)
        in.t32[i] = i < 10 && i != 4, in.v8[i] = i < 32 || i == 50;

    LOOP(out.f[i] = pairs[2 * i]);
    LOOP(out.f[63 - i] = pairs[i] - pairs[126 - i]);
    LOOP(out.u8[i] = (77 * pixels[i].r + 150 * pixels[i].g + 29 * pixels[i].b) >> 8);
    LOOP(out.s32[i] = rows[i][3] - rows[i][0]; out.f[i] = points[i].y);
    LOOP(pairs[2 * i] = in.s8[i]);
    LOOP(out.f[i] = in.t32[i] ? few[i] : 2);
    LOOP(out.s16[i] = (in.s16[i] >> 1) + (in.t32[i] ? (in.t16[i] >> 2) : 1) + (in.t16[i] >> 2));
    LOOP(out.s16[i] = (in.s16[i] >> 1) + (in.t32[i] && (in.t8[i] >> 2) > 0) + (in.u8[i] ? in.t8[i] >> 2 : 3));
    LOOP(if (in.t32[i]) few[i] += 1);
    LOOP(if (in.v8[i]) out.u8[i] = in.u8[i]; else out.d[i] = in.d[i]);
    LOOP(if (in.s8[i] > 0) out.s16[i] = 1; else out.s16[i] = in.s16[i]);
    LOOP(out.s32[in.u8[i] & 15] = i);
    LOOP_OVER((int i = 65; i >= 0; i--), out.s32[in.u8[i] & 15] = i);
    LOOP_OVER((int i = 66; i > 0; i--), in.s16[i] = in.s16[i - 1] / 2 + i; out.s16[66 - i] = in.u8[i]);
    LOOP_OVER((int i = 1; i < N; i += 3), out.u16[i] = in.s16[i] + i);
    SHOW_N(pairs, 127), SHOW_N(few, 10);
    free(pairs), free(few), free(rows);
    return 0;
}
