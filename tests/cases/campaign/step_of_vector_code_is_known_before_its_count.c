// expect: applied
// The second model takes the first one's lane count as a step, and must work it out before it divides by it.
#include <stdio.h>

static int a[20][20], sums[20];

static void add_columns(int n, int m)
{
#pragma hlo vectorize specialize(n == 9) unroll_and_jam(j: 2)
    for (int i = 0; i < n; i++) {
        int sum = 0;
        for (int j = 0; j < m; j++)
            sum += a[j][i] ^ 9;
        sums[i] = sum;
    }
}

int main(void)
{
    for (int at = 0; at < 400; at++)
        a[at / 20][at % 20] = at;
    add_columns(9, 19);
    printf("%d %d\n", sums[0], sums[8]);
}
