// expect: skipped
// Only the real run resolves the subscript of the load in the `while` test, so the trial's load has no definition.
#include "support.h"

static unsigned limits[200], cells[12][12];

static void count(int n, int m, int most, unsigned *restrict a, unsigned **c)
{
    int j;
    for (short i = 1; i < n; i++)
        for (j = m - 1 - 1; j >= 2; j--) {
            int steps = 0;
#pragma hlo reverse
            while (steps < most && !(a[i * 13 + (j > 0 ? j - 1 : 0)] >= c[i][j]))
                steps++;
            c[i][j] += steps;
        }
}

int main(void)
{
    unsigned *rows[12];
    FILL_ARRAY(unsigned, limits);
    FILL_ARRAY(unsigned, cells);
    for (int i = 0; i < 12; i++)
        rows[i] = cells[i];
    count(12, 12, 5, limits, rows);
    SHOW(cells);
}
