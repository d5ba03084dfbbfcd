// expect: applied
// `first[12]` is in the second row, so the guard may not load it as `table[0][12]`.
#include "support.h"

static int table[3][10] = {{1}, {0, 0, 5}}, counts[8];
static int *rows[2][2] = {{counts, counts + 1}, {counts + 2, counts + 3}};

static void count(int n)
{
#pragma hlo reverse(j)
    for (int i = 0; i < n; i++) {
        const int *first = table[0];
        for (int j = 0; j < first[12]; j++)
            counts[first[12] & 7] += j;
    }
}

static void count_in_rows(int n)
{
#pragma hlo scale(j: 2)
    for (int i = 0; i < n; i++) {
        const int *first = table[0];
        int **all = rows[0];
        for (int j = 0; j < 4; j++)
            all[j][first[12] & 3] += i;
    }
}

int main(void)
{
    count_in_rows(3);
    count(3);
    SHOW(counts);
}
