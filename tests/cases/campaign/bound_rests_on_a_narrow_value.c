// expect: applied
// fallback: allowed
// A loop's test may choose its bound by a value that wraps.
#include "support.h"

static int values[16];

static void chosen_by_a_byte(int n)
{
#pragma hlo reverse
    for (int i = 0; i < ((unsigned char)n > 5 ? 8 : 4); i++)
        values[i] += i + 1;
}

int main(void)
{
    for (int n = 0; n < 600; n += 128) {
        chosen_by_a_byte(n);
        SHOW(values);
    }
}
