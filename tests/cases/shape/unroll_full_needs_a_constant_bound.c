// expect: skipped
// says: assume(
// Nothing bounds n.
#include <stdio.h>

static void list(int n)
{
#pragma hlo unroll(full)
    for (int i = 0; i < n; i++)
        printf("%d\n", i);
}

int main(void) { list(3); }
