// expect: applied
// Where `m` or `p` is out of range, the new loops must not run all the way to it.
#include "support.h"

static void mark(int n, long m, long p, int *a)
{
#pragma hlo tile(2)
    for (int i = 0; i < n; i++)
        if (i == m || i == p)
            a[i]++;
}

static void mark_unsigned(int n, int m, int *a)
{
#pragma hlo tile(8)
    for (size_t i = 2; i < (size_t)n; i++)
        if (i == (size_t)m)
            a[i]++;
}

int main(void)
{
    int data[12] = {0};
    for (int round = 0; round < 1000; round++) {
        mark(12, 3, 2000000000, data);
        mark(12, -2000000000, 5, data);
        mark_unsigned(12, 7, data);
        mark_unsigned(12, -1, data);
    }
    SHOW(data);
}
