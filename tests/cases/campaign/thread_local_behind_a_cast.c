// expect: skipped
// flags: -fopenmp
// Other threads would find their own copy, however its address is spelt.
#include "support.h"

static __thread unsigned words[16];
static __thread int mark;
static int *marks[64];

int main(void)
{
#pragma hlo parallel
    for (int i = 0; i < 64; i++)
        ((unsigned char *)words)[i] = (unsigned char)i;
#pragma hlo parallel
    for (int i = 0; i < 64; i++)
        marks[i] = &mark;
    SHOW(words);
    printf("%d\n", marks[63] == &mark);
}
