// expect: applied
// fallback: allowed
// What holds of the function as it was written may no longer hold once an earlier clause has changed it.
#include "support.h"
#include <errno.h>
#include <math.h>

static int values[64];

/* The second copy of the body runs with `i` one lower than its test suggests. */
static void under_a_test_of_the_unrolled_iterator(void)
{
#pragma hlo unroll(i: 2) unroll(j: full)
    for (int i = 0; i < 6; i++)
        if (i == 3)
            for (int j = 0; j < i; j++)
                values[j] += 1;
}

/* Each copy of the body has a `restrict` pointer of its own, and another that is made from it. */
static void in_a_copy_of_the_body(int *all, const int *starts, int count)
{
#pragma hlo unroll(t: 2) split_decls reverse(i)
    for (int t = 0; starts[t] >= 0; t++) {
        int *restrict sums = all + starts[t], *before = sums - 1;
        for (int i = 0; i < count; i++)
            sums[i] += before[i];
    }
}

/* Each test on entry saves `errno` and puts it back. */
static void guard_that_saves_errno(const int *starts, double base, double *out)
{
#pragma hlo reverse(j) hoist(i)
    for (int i = 0; starts[i] >= 0; i++) {
        out[16 + i] = sqrt(out[16 + i]);
        for (int j = starts[i]; j < 8; j++)
            out[j] += log(base) * (base + 1);
    }
}

int main(void)
{
    const int starts[] = {1, 2, 3, -1};
    double out[20] = {0};
    FILL_ARRAY(int, values);
    under_a_test_of_the_unrolled_iterator();
    SHOW(values);
    in_a_copy_of_the_body(values, starts, 9);
    SHOW(values);
    out[16] = -1;
    errno = 0;
    guard_that_saves_errno(starts, 2, out);
    printf("%d %a\n", errno, out[5]);
}
