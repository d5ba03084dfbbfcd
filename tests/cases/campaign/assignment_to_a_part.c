// expect: applied
// A store to a member, an element or the real part changes the variable too.
#include "support.h"

static int cells[20];

static void member(void)
{
    struct { int count; } list = {3};
#pragma hlo assume(list.count < 4) unroll(full)
    for (int j = 0; j < 9 && j < list.count; j++)
        cells[j]++, list.count = 7;
}

static void element(void)
{
    int count[1] = {3};
#pragma hlo assume(count[0] < 4) unroll(full)
    for (int j = 0; j < 9 && j < count[0]; j++)
        cells[j]++, count[0] = 7;
}

static void real_part(void)
{
    int rounds = 0;
#pragma hlo kdiv
    for (int k = 0; k < 2; k++) {
        cells[k / 4 + 9] += k % 4;
        if (!rounds++)
            __real__ k = -8;
    }
}

int main(void)
{
    member(), SHOW(cells);
    element(), SHOW(cells);
    real_part(), SHOW(cells);
}
