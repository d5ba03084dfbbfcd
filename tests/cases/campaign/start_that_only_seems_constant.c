// expect: applied
// Each loop's start looks like a constant, and is none.
#include "support.h"

static int cells[20];

static void static_counter(void)
{
    static int at = 0;
#pragma hlo peel(2)
    while (at < 4)
        cells[at]++, at++;
}

static void exchanged(int first)
{
    int kept, j;
#pragma hlo peel(2)
    for (kept = first, first = 1, j = kept; j < 9; j++)
        cells[j] += first;
}

int main(void)
{
    static_counter(), static_counter(), SHOW(cells);
    exchanged(5), SHOW(cells);
}
