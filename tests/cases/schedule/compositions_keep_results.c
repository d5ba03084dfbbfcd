// expect: applied
#include "support.h"

static int a[20][20], b[20][20], x[400], y[400];

#define NEST(clauses) _Pragma(clauses) for (i = 0; i < n; i++) for (j = 0; j < m; j++) a[i][j] += b[j][i] * 10 + i / 3 - j % 4
#define CHECK SHOW(a), SHOW(x), SHOW(y), printf("%d %d\n", i, j)

static void compose(int n, int m)
{
    int i = -1, j = -1;
    NEST("hlo coalesce vectorize(4)"); CHECK;
    NEST("hlo coalesce tile(8) unroll(i: 2)"); CHECK;
    NEST("hlo tile(4, 4) coalesce(2)"); CHECK;
    NEST("hlo unroll(3) reverse"); CHECK;
    NEST("hlo vectorize(4) reverse(j)"); CHECK;
    NEST("hlo specialize(m == 4) unroll(j: full) reverse"); CHECK;
    NEST("hlo kmul divmod tile(3, 5) cse hoist ivopts"); CHECK;
    NEST("hlo canon interchange to_while"); CHECK;
    NEST("hlo tile(4, 4) peel(j_tile: -1) split(i_tile < 2)"); CHECK;
    NEST("hlo extend(j: -2, 30) narrow(j)"); CHECK;
    NEST("hlo flow"); CHECK;
}

static void fuse_past_statements(int n, int *total)
{
    int i = -1, j = -1;
#pragma hlo fuse
    for (i = 0; i < n; i++)
        x[i] += i;
    *total = n;
    for (j = 0; j < n; j++)
        y[j] += x[j];
    CHECK;
#pragma hlo fuse
    for (i = 0; i < n; i++)
        x[i] += 2;
    int factor = n;
    for (j = 0; j < n; j++)
        y[j] += x[j] * factor;
    CHECK, SHOW(factor);
#pragma hlo fuse
    for (i = 0; i < n; i++)
        x[i] += 3;
    factor = 7;
    for (j = 0; j < n; j++)
        y[j] += x[j] * factor;
    CHECK, SHOW(factor);
}

static void unswitch_then_tile(int n, const int *flag)
{
    int i = -1, j = -1;
#pragma hlo unswitch tile(4, 4)
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++)
            if (flag) a[i][j] += 1; else a[j][i] -= b[i][j];
    CHECK;
}

#pragma hlo tile(j: 3) reverse(i)
static void whole_function(int n)
{
    for (int i = 0; i < n; i++)
        x[i] ^= i;
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            a[i][j] += x[j];
    SHOW(a);
}

int main(void)
{
    FILL_ARRAY(int, b);
    for (int n = 0; n < 20; n += 3) {
        int total;
        compose(n, (n + 4) % 13);
        fuse_past_statements(n, &total);
        unswitch_then_tile(n, n % 2 ? &total : NULL);
        whole_function(n);
    }
}
