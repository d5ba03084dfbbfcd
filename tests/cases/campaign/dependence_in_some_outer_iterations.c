// expect: skipped
// Only row 4 depends on itself. That is certain, so it is no matter for a run-time check on `i`.
#include "support.h"

static int a[9][9];

int main(void)
{
#pragma hlo reverse(j)
    for (int i = 0; i < 4; i++)
        for (int j = 1; j < 8; j++)
            a[2 * i][j] = a[i + 2][j - 1] + 1;
    SHOW(a);
}
