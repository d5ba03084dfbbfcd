// expect: applied
// A helper that is seen through keeps its type, though `?:` would promote it.
#include "support.h"

static unsigned char saturated(int x)
{
    if (x > 255)
        return 255;
    return (unsigned char)x;
}

int main(void)
{
    int out[16];
#pragma hlo reverse
    for (int i = 0; i < 16; i++)
        out[i] = (__typeof__(saturated(i)))(i * 40) + (int)sizeof saturated(i);
    SHOW(out);
}
