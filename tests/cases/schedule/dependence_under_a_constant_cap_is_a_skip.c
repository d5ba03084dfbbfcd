// expect: skipped
// The loop is short whatever n is, but a check that it is shorter still would fail for ordinary calls.
#include "support.h"

static int window[8];

static void slide(int n)
{
#pragma hlo reverse
    for (int i = 0; i < 5 && i < n; i++)
        window[i + 2] = window[i] + i;
}

int main(void)
{
    slide(8);
    SHOW(window);
    return 0;
}
