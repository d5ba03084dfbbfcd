// expect: skipped
// says: assume_noalias
// The store may change the flag, and here it does.
#include <stdio.h>

static void clear(int *values, const int *flag)
{
#pragma hlo unswitch
    for (int i = 0; i < 4; i++)
        if (*flag)
            values[i] = 0;
}

int main(void)
{
    int values[] = {1, 2, 3, 4};
    clear(values, &values[1]);
    printf("%d %d %d\n", values[0], values[1], values[2]);
}
