// expect: applied
// The `return` stays out of the model, and still sees the variable that was declared between the loops.
#include "support.h"

static unsigned first[9], second[9];

#pragma hlo fuse
static unsigned total(int n)
{
    for (int i = 0; i < n; i++)
        first[i] += i;
    unsigned sum = second[0];
    for (int i = 0; i < n; i++)
        sum += first[i];
    return sum;
}

int main(void)
{
    FILL_ARRAY(unsigned, second);
    printf("%u\n", total(9));
}
