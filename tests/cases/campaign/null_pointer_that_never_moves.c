// expect: applied
// Its last value is its first, and is not worked out by adding 0.
#include "support.h"

static short *fill(short *out, int n)
{
#pragma hlo vectorize(4)
    for (int i = 0; i < n; i++)
        *out++ = 7;
    return out;
}

int main(void)
{
    short data[6];
    printf("%d %d\n", fill(0, 0) == 0, (int)(fill(data, 6) - data));
    SHOW(data);
}
