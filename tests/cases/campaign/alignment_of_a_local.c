// expect: applied
// flags: -w
// The alignment belongs to the declaration, so the variable must keep it.
#include "support.h"

typedef int line __attribute__((aligned(64)));

int main(void)
{
    int out[8];
#pragma hlo reverse
    for (int i = 0; i < 8; i++) {
        line value = i;
        out[i] = value + (int)__alignof__(value);
    }
    SHOW(out);
}
