// expect: applied
// fallback: allowed
// A table may list one row twice, so lanes that add to different rows may add to one element.
#include <stdio.h>

static void add_to_column(unsigned **rows, const unsigned *restrict amounts, int n)
{
#pragma hlo vectorize(4)
    for (int j = 0; j < n; j++)
        rows[j][1] += amounts[j];
}

int main(void)
{
    unsigned cells[4][2] = {{0}}, *rows[8], amounts[8];
    for (int j = 0; j < 8; j++)
        rows[j] = cells[j / 2], amounts[j] = j + 1;
    add_to_column(rows, amounts, 8);
    printf("%u %u\n", cells[0][1], cells[3][1]);
}
