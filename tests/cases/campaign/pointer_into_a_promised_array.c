// expect: applied
// fallback: allowed
// `next` is made from `a`, so the two are not distinct arrays, and `assume_noalias` says nothing of them.
#include "support.h"

static void smear(int n, int *a)
{
    int *next = a + 1;
#pragma hlo assume_noalias reverse
    for (int i = 0; i < n; i++)
        next[i] += a[i];
}

int main(void)
{
    int data[9];
    FILL_ARRAY(int, data);
    smear(8, data);
    SHOW(data);
}
