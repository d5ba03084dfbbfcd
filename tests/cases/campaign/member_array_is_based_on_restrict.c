// expect: applied
// fallback: allowed
// `values` is made from the `restrict` pointer, so it may reach the same elements.
#include "support.h"

struct row { int values[16]; };

static void running_sums(struct row *restrict rows)
{
    int *values = rows[0].values;
#pragma hlo reverse
    for (int i = 1; i < 16; i++)
        values[i] += rows[0].values[i - 1];
}

int main(void)
{
    struct row row;
    FILL_ARRAY(int, row.values);
    running_sums(&row);
    SHOW(row);
}
