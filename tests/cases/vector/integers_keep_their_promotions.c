// expect: applied
#include "lanes.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

int main(void) {
    int by = next_random() % 3 + 2, sum = 0, least = 99;
    unsigned total = 5;
    prepare();
    LOOP(out.u16[i] = (unsigned char)(in.u8[i] + in.v8[i]) >> 1);
    LOOP(out.s16[i] = (signed char)in.s16[i] / 3 + (unsigned char)in.s8[i] % 7);
    LOOP(out.u8[i] = (in.u8[i] + in.v8[i] + 1) >> 1);
    LOOP(out.u8[i] = in.u8[i] * in.v8[i] + (in.u8[i] << 3));
    LOOP(out.u8[i] = in.u8[i] > in.v8[i] ? in.u8[i] - in.v8[i] : MIN(in.u8[i], in.v8[i]));
    LOOP(out.s8[i] = MAX(in.s8[i], in.t8[i]) ^ (in.c[i] < in.u8[i]));
    LOOP(int v = in.u8[i] + 2 * in.s8[i]; if (v > 255) v = 255; if (v < 0) v = 0; out.u8[i] = v);
    LOOP(int v = in.u8[i]; v *= v; v = v * 3 >> 9; out.s16[i] = v);
    LOOP(int v = in.s16[i] + in.t16[i]; out.s16[i] = MAX(MIN(v, 32767), -32768));
    LOOP(out.u16[i] = abs(in.s16[i]) / 2 + abs(in.s8[i] - in.u8[i]));
    LOOP(out.u8[i] = (in.s8[i] < 0 ? -in.s8[i] : in.s8[i]) > 127);
    LOOP(out.s32[i] = in.c[i] * in.u16[i] + (in.u32[i] > (unsigned)in.s8[i]) - !in.t32[i]);
    LOOP(out.s64[i] = in.s64[i] / 5 + (in.u8[i] << by) + (in.u32[i] >> (in.v8[i] & 31)) + in.s8[i] + i);
    LOOP(out.u32[i] = MAX(in.u32[i], 1000000000u) + (in.s32[i] >> by) + (_Bool)in.s16[i]);
    LOOP(out.s8[i] = (signed char)(i * 5) >> 2; out.u16[i] = ~in.u8[i] >> 3);
    LOOP(out.s32[i] = in.t32[i] && in.s32[i] / in.t32[i] > 3 ? in.s32[i] % in.t32[i] : -1);
    LOOP(int v = in.s32[i]; if (v > 0) v -= by * 1000 + 1; if (v & 1) v |= 6; else v ^= in.u8[i]; out.s32[i] = v);
    LOOP(out.s32[i] = in.t32[i] > 100 ? 7 / (by / 9) + by * 0x7fffffff : in.u8[i] ? 100 / by : 0);
    LOOP(if (in.s8[i] < 0) sum -= in.u8[i]);
    LOOP(int share = 1000 * i / by - 3, v = 0; for (int k = 0; k < 5; k++) if (in.s8[k] > 0) v += share; out.s32[i] = v);
    LOOP(sum += abs(in.u8[i] - in.v8[i]));
    LOOP(sum += in.s8[i] * in.u8[i]);
    LOOP(total += in.s16[i] * in.t16[i]);
    LOOP(total -= in.u16[i] * in.u8[i]);
    LOOP(total ^= in.u32[i]; out.u16[i] = (in.u16[i] + in.u8[i] + 1) >> 1);
    LOOP(out.s8[0] += in.s8[i]; out.s64[0] |= in.s16[i] & 0x1234);
    LOOP(if (in.s16[i] < least) least = in.s16[i]);
    LOOP(out.t32[in.u8[i] & 7] += in.s8[i]);
    printf("%d %u %d\n", sum, total, least);
    return 0;
}
