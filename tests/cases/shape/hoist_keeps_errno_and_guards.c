// expect: applied
// Calls that set errno, guarded divisions and loads of inner loops move only as far as is safe.
#include <stdio.h>
#include <errno.h>
#include <math.h>

static void work(int n, int m, double x, double *restrict out, const int *restrict shift, int divisor)
{
    errno = 0;
#pragma hlo hoist
    for (int i = 0; i < n; i++) {
        out[i] = log(x) + exp(i * 400.0);
        for (int j = 0; j < m; j++)
            out[i] += *shift + (divisor ? 100 / divisor : n * m) + i * divisor;
    }
    printf("%d ", errno);
    errno = 0;
#pragma hlo hoist
    for (int i = 0; i < n; i++)
        out[i] = out[i] > 0 ? sqrt(x) + (x * x + 1) : 0;
    printf("%d %g\n", errno, n ? fabs(out[0]) : 0);
}

int main(void)
{
    double out[4];
    int shift = 2;
    work(0, 3, -1, out, NULL, 0);
    work(3, 0, -1, out, NULL, 0);
    work(2, 2, 2, out, &shift, 0);
    work(3, 2, 4, out, &shift, 7);
}
