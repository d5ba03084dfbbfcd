// expect: skipped
// `a[i * m]` and `a[k * lda]` may be one element, which must not get two places in the buffer.
#include "support.h"

static void mix(int n, int m, int lda, int *a, int *restrict sums)
{
#pragma hlo pack(a: i)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++) {
            a[i * m] += 1;
            sums[k] += a[k * lda];
        }
}

int main(void)
{
    int data[16] = {0}, sums[4] = {0};
    mix(4, 2, 4, data, sums);
    SHOW(sums);
}
