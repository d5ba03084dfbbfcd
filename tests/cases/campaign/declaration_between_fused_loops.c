// expect: applied
// The code after the loops must still see the local, and not the global that it hides.
#include "support.h"

static unsigned first[9], second[9], start[1] = {5}, total = 1000;

static unsigned loaded(int n)
{
#pragma hlo fuse
    for (int i = 0; i < n; i++)
        first[i] += i;
    unsigned total = start[0];
    for (int i = 0; i < n; i++)
        second[i] += total;
    return total;
}

static unsigned lasting(int n)
{
#pragma hlo fuse
    for (int i = 0; i < n; i++)
        first[i] += i;
    static unsigned total = 3;
    typedef unsigned char narrow;
    for (int i = 0; i < n; i++)
        second[i] += total;
    return (narrow)(total += 200);
}

static unsigned nested(int n)
{
    unsigned result = 0;
#pragma hlo unroll(2)
    for (int round = 0; round < 3; round++) {
#pragma hlo fuse
        for (int i = 0; i < n; i++)
            first[i] += round;
        unsigned total = 0;
        for (int i = 0; i < n; i++)
            total += first[i];
        result += total;
    }
    return result;
}

int main(void)
{
    printf("%u\n", loaded(9));
    printf("%u\n", lasting(9));
    printf("%u\n", lasting(4));
    printf("%u %u\n", nested(9), total);
    SHOW(second);
}
