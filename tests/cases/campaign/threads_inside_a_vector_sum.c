// expect: skipped
// Each lane has a partial sum, which threads in a loop further in would share.
#include "support.h"

int main(void)
{
    int values[9][16], total = 0;
    FILL_ARRAY(int, values);
#pragma hlo vectorize(i: 4) parallel(j)
    for (int i = 0; i < 16; i++)
        for (int j = 0; j < 9; j++)
            total += values[j][i];
    printf("%d\n", total);
}
