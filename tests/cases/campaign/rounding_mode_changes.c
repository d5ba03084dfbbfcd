// expect: skipped
// flags: -frounding-math
// The same operands give other results after `fesetround`.
#include "support.h"
#include <fenv.h>

static void round_up(int is_up) { fesetround(is_up ? FE_UPWARD : FE_DOWNWARD); }

static __attribute__((noinline)) void bounds(double a, double b, double *out)
{
    double low, high, own[2];
#pragma hlo cse
    {
        fesetround(FE_DOWNWARD);
        low = a / b;
        fesetround(FE_UPWARD);
        high = a / b;
    }
#pragma hlo hoist
    for (int i = 0; i < 2; i++) {
        round_up(i);
        out[i] = a / b;
    }
#pragma hlo distribute
    for (int i = 0; i < 2; i++) {
        round_up(i);
        own[i] = a / b;
    }
    fesetround(FE_TONEAREST);
    out[2] = high - low + own[1] - own[0];
}

int main(void)
{
    double out[3];
    bounds(1, 3, out);
    SHOW(out);
}
