// expect: applied
// 8 is 5 + 2 + 1 and 12 is 10 + 2, although 2 divides the first and 4 the second.
#include "support.h"

static int a[8][12];

int main(void)
{
#pragma hlo unroll_and_jam(i: 5) vectorize(j: 10)
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 12; j++)
            a[i][j] = i + j + 1;
    SHOW(a);
}
