// expect: skipped
// says: 4096
// A million copies are refused.
#include <stdio.h>

int main(void)
{
    unsigned h = 0;
#pragma hlo unroll(full)
    for (int i = 0; i < 1000000; i++)
        h = h * 33 + i;
    printf("%x\n", h);
}
