// expect: applied
// fallback: allowed
// `assume_noalias` parts distinct rows, and `rows[1]` is the same row as `rows[i]` or `rows[k]` may be.
#include "support.h"

static float data[8][8], *table[8];

static void beside_a_moving_row(int n, float **rows)
{
#pragma hlo assume_noalias distribute
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            rows[i][j] = 3;
        rows[1][i] += 1;
    }
}

static void beside_another_fixed_row(int n, int k, float **rows)
{
#pragma hlo assume_noalias reverse
    for (int i = 1; i < n; i++)
        rows[k][i] = rows[0][i - 1] + 1;
}

int main(void)
{
    for (int i = 0; i < 8; i++)
        table[i] = data[i];
    beside_a_moving_row(8, table);
    SHOW(data);
    for (int k = 0; k < 2; k++) {
        beside_another_fixed_row(8, k, table);
        SHOW(data);
    }
}
