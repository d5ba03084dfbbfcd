// expect: applied
// options: --apply 'interchange tile(2, 3)' --function run --remarks
// says: applied `interchange tile(2, 3)`
// says: would be read before it is written
#include "support.h"

static int a[9][9];

static void run(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] += i * j;
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n - 1; j++)
            a[i][j] += a[i - 1][j + 1];
    for (int i = 0; i < n; i++)
        a[i][i]++;
}

int main(void)
{
    run(9);
    SHOW(a);
}
