// expect: applied
// Conditions on loaded values wrap or mask freely, and no ordinary call may fall back because of them.
#include "support.h"

static void level(int n, unsigned char *out, const unsigned short *in, int black)
{
#pragma hlo vectorize(i: 8)
    for (int i = 0; i < n; i++) {
        int value = (in[i] - black) / 8u;
        out[i] = value > 255 ? 255 : value;
    }
}

static void pick(int n, unsigned char *out, const unsigned short *in, unsigned long long mask)
{
#pragma hlo reverse
    for (int i = 0; i < n; i++)
        if (mask & in[i])
            out[i]++;
}

int main(void)
{
    static unsigned short in[37];
    static unsigned char out[37];
    for (int i = 0; i < 37; i++)
        in[i] = next_random() % 4096;
    level(37, out, in, 64);
    pick(37, out, in, 0xff00000000000010ULL);
    SHOW(out);
    return 0;
}
