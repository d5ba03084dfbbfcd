// expect: applied
// flags: -Wno-unknown-pragmas
// clang accepts the pragma only first in a block, all of which it covers.
#include "support.h"

static float values[8][8];
static int counts[8][8];

static int scaled(int n)
{
#pragma STDC FP_CONTRACT OFF
#pragma hlo cse
    counts[0][0] = (n + 1) * (n + 1);
    return counts[0][0];
}

int main(void)
{
    FILL_ARRAY(float, values);
#pragma hlo unroll_and_jam(i: 2) kdiv
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) {
#pragma STDC FP_CONTRACT OFF
            counts[i][j] = (j - i) / 3;
            values[i][j] = values[i][j] * 0.3f + 1;
        }
    printf("%d\n", scaled(3));
    SHOW(values);
    SHOW(counts);
}
