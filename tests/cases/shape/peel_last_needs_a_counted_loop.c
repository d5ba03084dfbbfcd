// expect: skipped
// says: counted
// The last iteration isn't known until the terminator is seen.
#include <stdio.h>

int main(void)
{
#pragma hlo peel(-1)
    for (const char *p = "text"; *p; p++)
        putchar(*p);
}
