/* The sum of an array */
#include "bench.h"

KERNEL void sumarray(int n, const int *RESTRICT a, int *RESTRICT total)
{
    *total = 0;
#pragma hlo vectorize(i: 4 * LANES32) promote
    for (int i = 0; i < n; i++)
        *total += a[i];
}

void run(void)
{
    int n = size(50000);
    void *a = random_i32(n, 1000), *total = checked(random_i32(1, 1));
    while (timing())
        sumarray(n, a, total);
}
