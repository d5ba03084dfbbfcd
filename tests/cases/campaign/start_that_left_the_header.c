// expect: applied
// Once part of a header runs ahead of its loop, the statement that was written before it no longer gives the start.
#include "support.h"

static int first_clause(int n)
{
    int sum = 0, i;
    i = 77;
#pragma hlo to_do_while peel(2)
    for (i = 0; i < n; i++)
        sum += i + 1;
    i = 2;
#pragma hlo to_while peel(2)
    for (i = n; i < 9; i++)
        sum += 100 * i;
    return sum + i;
}

static int first_test(void)
{
    int sum = 0, left;
    left = 4;
#pragma hlo to_do_while peel(2)
    while (left--)
        sum = sum * 10 + left;
    return sum;
}

int main(void)
{
    printf("%d %d %d\n", first_clause(0), first_clause(5), first_test());
}
