// expect: skipped
// says: *q
// q is based on the restrict pointer p, so the two may overlap.
#include <stdio.h>

static void add_second(int *restrict p)
{
    const int *q = p + 1;
#pragma hlo hoist
    for (int i = 0; i < 4; i++)
        p[i] += *q;
}

int main(void)
{
    int values[] = {1, 2, 3, 4};
    add_second(values);
    printf("%d %d\n", values[2], values[3]);
}
