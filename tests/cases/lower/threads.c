// expect: applied
// flags: -fopenmp
#include "support.h"
#include <errno.h>
#include <math.h>

static int a[40][40];
static double x[40], y[40];

static void run(int n)
{
    int i = -1, j = -1, last = -1, sum = 0, most = -999;
    unsigned bits = 0;
#pragma hlo parallel
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++) {
            last = a[i][j] + j;
            sum += last;
            bits ^= (unsigned)last;
            if (last > most) most = last;
        }
    printf("%d %d %d %d %u %d\n", i, j, last, sum, bits, most);

    errno = 0;
#pragma hlo parallel
    for (i = 0; i < n; i++)
        y[i] = sqrt(i == n - 1 ? -1 : fabs(x[i])) > 3;
    printf("%d\n", errno == EDOM), SHOW(y);

    double whole = 0;
#pragma hlo reassociate parallel vectorize(4)
    for (i = 0; i < n; i++)
        whole += a[1][i];
    SHOW(whole);

#pragma hlo tile(8, 8) parallel(i_tile) unroll_and_jam(i: 2) vectorize(j: 4)
    for (i = 0; i < n; i++)
        for (j = 0; j <= i; j++)
            a[i][j] += i - j;
#pragma hlo parallel(j) unroll_and_jam(j: 3)
    for (i = 1; i < n; i++)
        for (j = n - 1; j >= 0; j -= 2)
            a[i][j] -= a[i - 1][j];
#pragma hlo skew(j: i) interchange parallel(i)
    for (i = 1; i < n; i++)
        for (j = 1; j < n; j++)
            a[i][j] = (a[i - 1][j] + a[i][j - 1]) / 2;
#pragma hlo coalesce parallel
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++)
            a[i][j] += j;
#pragma hlo tile(j: 4) reverse(j)
#pragma omp parallel for private(j)
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++)
            a[i][j] += i;
    SHOW(a);
}

int main(void)
{
    FILL_ARRAY(int, a);
    FILL_ARRAY(double, x);
    for (int n = 0; n < 40; n += 13)
        run(n);
}
