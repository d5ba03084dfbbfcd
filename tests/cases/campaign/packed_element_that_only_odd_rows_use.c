// expect: applied
// In row 2 the buffer has no element of `a`, so none may be loaded ahead of the loop.
#include "support.h"

static int a[4][8], b[8], c[8][8];

static void fill(int m)
{
#pragma hlo pack(a: i) split(i == 2) promote
    for (int i = 1; i < 7; i++)
        for (int j = i; j < m; j++)
            c[i][j] = b[i] + (i % 2 == 1 ? a[1][i - 1] : 5);
}

int main(void)
{
    FILL_ARRAY(int, a);
    FILL_ARRAY(int, b);
    fill(8);
    SHOW(c);
}
