// expect: skipped
// No model of these loops can take the request, and trying again must come to an end.
#include <stdio.h>

static int a[8][8];

static void fill(int n)
{
#pragma hlo specialize(n == 8) fuse
    {
        for (int i = 0; i < n; i++)
            a[i][0] = i;
        for (int i = 0; i < n; i++) {
            if (a[i][0] > 5)
                break;
            for (int j = 1; j < n; j++)
                a[i][j] = j;
        }
    }
}

int main(void)
{
    fill(8);
    printf("%d %d\n", a[5][7], a[6][7]);
}
