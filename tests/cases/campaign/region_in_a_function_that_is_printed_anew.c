// expect: applied
// `flatten` prints each user of the array again, where the regions must keep their declarations and values.
// The array keeps its alignment too.
#include "support.h"

#pragma hlo flatten
static _Alignas(64) unsigned values[2][9];

int main(void)
{
#pragma hlo fuse
    for (int i = 0; i < 9; i++)
        values[0][i] = i;
    unsigned sum = 0;
    for (int i = 0; i < 9; i++)
        sum += values[0][i];
    values[1][0] = __extension__({
#pragma hlo kmul
        (sum + 1) * 7;
    });
    printf("%d\n", (int)__alignof__(values));
    SHOW(values);
}
