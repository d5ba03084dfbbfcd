// expect: applied
// fallback: allowed
// `assume` holds on entry to its statement. Each loop here starts later, when `k` has changed.
#include "support.h"

static unsigned a[20];

static void after_its_header(int n)
{
    int i, k = 0;
#pragma hlo assume(k == 0) to_while reverse
    for (i = 0, k = 1; i < n; i++)
        a[i + k] += a[i] * 3 + 1;
}

static void later_in_a_block(int n)
{
    int k = 0;
#pragma hlo assume(n > 0 && k == 0) canon reverse
    {
        k = 1;
        for (int i = 0; i < n; i++)
            a[i + k] += a[i] * 3 + 1;
    }
}

static void inside_an_uncounted_loop(int n)
{
    int k = 0;
#pragma hlo assume(k == 0) reverse(j)
    do {
        for (int j = 0; j < n; j++)
            a[j + k] += a[j] * 3 + 1;
        k++;
    } while (puts("again") && k < 3);
}

int main(void)
{
    after_its_header(9), SHOW(a);
    later_in_a_block(9), SHOW(a);
    inside_an_uncounted_loop(9), SHOW(a);
}
