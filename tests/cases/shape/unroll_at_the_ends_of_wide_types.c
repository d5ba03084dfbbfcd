// expect: applied
// The test for a whole group neither overflows nor wraps at either end of a 64-bit type.
#include <stdio.h>
#include <limits.h>

static void walk(long long low, long long high, unsigned long long top)
{
    unsigned h = 0;
#pragma hlo unroll(4)
    for (long long i = low; i < high; i++)
        h = h * 33 + (unsigned)i;
#pragma hlo unroll(4)
    for (long long i = high - 1; i >= low + 1; i--)
        h = h * 33 + (unsigned)i;
#pragma hlo unroll(4)
    for (unsigned long long u = ULLONG_MAX; u > top; u--)
        h = h * 33 + (unsigned)u;
#pragma hlo unroll(4)
    for (unsigned long long u = 0; u <= ULLONG_MAX - top; u++)
        h = h * 33 + (unsigned)u;
    printf("%x\n", h);
}

int main(void)
{
    for (int count = 1; count < 10; count++) {
        walk(LLONG_MIN, LLONG_MIN + count, ULLONG_MAX - count);
        walk(LLONG_MAX - count, LLONG_MAX, ULLONG_MAX);
    }
}
