// expect: applied
// `last` has the value that `k` had at its declaration, whatever is known of `k` at the loop.
#include "support.h"

static int cells[40];

static void under_a_test(int k)
{
    int last = k & 15;
    k /= 8;
    if (k >= 0 && k < 3) {
#pragma hlo unroll(full)
        for (int j = 0; j < last; j++)
            cells[j] += k + 1;
    }
}

static void in_a_loop(unsigned char i)
{
    int last = i;
    for (i = 0; i < 3; i++) {
#pragma hlo unroll(full)
        for (int j = 0; j < last; j++)
            cells[j] += i + 1;
    }
}

static void declared_in_the_loop(void)
{
    for (int i = 0; i < 4; i++) {
        int last = i + 1;
#pragma hlo unroll(full)
        for (int j = 0; j < last; j++)
            cells[j] += i + 1;
    }
}

int main(void)
{
    under_a_test(13), SHOW(cells);
    in_a_loop(9), SHOW(cells);
    declared_in_the_loop(), SHOW(cells);
}
