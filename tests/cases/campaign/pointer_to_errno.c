// expect: applied
// fallback: allowed
// A pointer to one `int` may be `&errno`, which libm sets.
#include "support.h"
#include <errno.h>
#include <math.h>

static __attribute__((noinline)) void roots(int n, double *restrict out, int *restrict seen, const int *status)
{
#pragma hlo distribute
    for (int i = 0; i < n; i++) {
        out[i] = sqrt(3.0 - i) > 1;
        seen[i] = *status;
    }
}

int main(void)
{
    double out[8];
    int seen[2][8], other = 5;
    errno = 0;
    roots(8, out, seen[0], &errno);
    roots(8, out, seen[1], &other);
    SHOW(seen);
}
