// expect: applied
// The subscript wraps, so the element that bounds the loop is not `lengths[which]`.
#include "support.h"

static int values[16];

static void up_to_a_length(const int *lengths, int which)
{
#pragma hlo reverse
    for (int i = 0; i < lengths[(unsigned char)which]; i++)
        values[i] += i + 1;
}

int main(void)
{
    const int lengths[] = {3, 5};
    up_to_a_length(lengths, 257);
    SHOW(values);
}
