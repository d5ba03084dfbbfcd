// expect: applied
// fallback: allowed
// When `step` is zero, every lane reads the element that the first one writes.
#include "support.h"

static void subtract(int *b, int n, int lda, int step)
{
#pragma hlo vectorize(j: 16)
    for (int i = 2; i < n; i++)
        for (int j = 0; j < 9; j++)
            b[i * lda + j] = 7 - (b[i * lda + j * step] + b[(i + j) * lda + j]);
}

int main(void)
{
    static int cells[40 * 50];
    for (int step = 0; step < 3; step++) {
        FILL_ARRAY(int, cells);
        subtract(cells, 12, 50, step);
        SHOW(cells);
    }
}
