// expect: applied
// fallback: allowed
// The read of `c[i]` happens only when that of `a` doesn't, but its update always does.
#include "support.h"

static void add(int n, int flag, float *c, const float *a)
{
#pragma hlo promote
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            c[i] += flag ? a[k] : c[i];
}

static void add_own(int n, int flag, float *c)
{
#pragma hlo promote
    for (int k = 1; k < n; k++)
        c[0] += flag ? c[k] : c[0];
}

int main(void)
{
    float data[8];
    FILL_ARRAY(float, data);
    for (int flag = 0; flag < 2; flag++) {
        add(8, flag, data, data);
        add_own(8, flag, data);
        SHOW(data);
    }
}
