// expect: applied
// options: -D 'STEP=(BASE + 1)'
#include "support.h"

enum { BASE = 2 };

int main(void) {
    enum { LOCAL = 2 };
    int a[7][11], i, j;
    FILL_ARRAY(int, a);
#pragma hlo unroll(j: STEP, i: LOCAL)
    for (i = 0; i < 7; i++)
        for (j = 1; j < 11; j++)
            a[i][j] += a[i][j - 1] + i;
    SHOW(a);
    return 0;
}
