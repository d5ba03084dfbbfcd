// expect: skipped
// No access orders a jump after the loop before it.
#include "support.h"

static int first[9], second[9];

static int reordered(int n, int stops)
{
#pragma hlo schedule("S0[i] -> [1, i]; S1[] -> [0, 0]")
    {
        for (int i = 0; i < n; i++)
            first[i]++;
        if (stops)
            return 1;
        for (int i = 0; i < n; i++)
            second[i]++;
    }
    return 0;
}

int main(void)
{
    for (int round = 0; round < 3; round++) {
#pragma hlo fuse
        for (int i = 0; i < 9; i++)
            first[i]++;
        if (round == 1)
            continue;
        for (int i = 0; i < 9; i++)
            second[i]++;
    }
    printf("%d\n", reordered(9, 1));
    SHOW(first);
    SHOW(second);
}
