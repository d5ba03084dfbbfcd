// expect: skipped
// The model of a loop that does nothing has no statement for a schedule to name.
#include "support.h"

int main(void)
{
    int i, last = 0;
#pragma hlo schedule("S0[i] -> [-i]")
    for (i = 0; i < 8; i++)
        last = i;
    printf("%d %d\n", i, last);
}
