// expect: applied
#include "lanes.h"

enum colour { RED, GREEN, BLUE };
struct flags { unsigned low : 3; int high : 5; };

int main(void) {
    static struct flags flags[N];
    long double total = 0;
    prepare();
    LOOP(long double sum = 0; for (int k = 0; k < 5; k++) sum += in.d[i] * in.s8[k]; out.d[i] = sum);
    LOOP(_Bool seen = 0; for (int k = 0; k < 5; k++) seen |= in.u8[i] & in.v8[k] & 6; out.u8[i] = seen);
    LOOP(enum colour own = in.u8[i] % 3; out.s32[i] = own == GREEN ? own + 4 : 9);
    LOOP(flags[i].low = in.u8[i]; flags[i].high = in.s8[i] / 16; out.s16[i] = flags[i].low * flags[i].high);
    LOOP(const short *from = in.s8[i] > 0 ? in.s16 : in.t16; out.s32[i] = from[i] + (from == in.s16));
    LOOP(int pair[2]; pair[0] = in.s8[i]; pair[1] = in.t8[i]; out.s32[i] = pair[in.u8[i] & 1] + pair[0]);
    LOOP(switch (in.u8[i] & 3) { case 0: out.u8[i] = 5; break; case 1: continue; default: out.s8[i]++; } out.c[i] = 3);
#pragma hlo vectorize(8) reassociate
    for (int i = 0; i < N; i++)
        total += in.s16[i];
    printf("%Lf\n", total);
    return 0;
}
