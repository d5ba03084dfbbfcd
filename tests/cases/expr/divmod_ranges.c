// expect: applied
// flags: -fwrapv
#include "support.h"
#include <limits.h>

static void promised(int row, int column, int width) {
#pragma hlo assume(row >= 0 && row < 1000 && column >= 0 && column < width && width <= 1000) divmod
    printf("%d %d\n", (row * width + column) / width, (row * width + column) % width);
}

static void unbounded(int a, int x, int b, unsigned u) {
#pragma hlo assume(a >= 0 && b >= 0 && b < x) divmod
    printf("%d %d %u\n", (a * x + b) / x, (a * x + b) % x, (u * 6 + 7) % 6);
}

static void promise_broken_later(int x) {
#pragma hlo assume(x >= 0)
    {
        x -= 10;
#pragma hlo divmod
        printf("%d\n", x / 4);
    }
}

#pragma hlo divmod
static void facts_end(int x, unsigned char byte) {
    int i = 0;
    if (x < 0)
        goto negative;
    if (x >= 0) {
    negative:
        printf("%d ", x % 8);
    }
    for (; i > -3; i--)
        printf("%d ", i / 2);
    for (unsigned char k = 250; k != 3; k++)
        printf("%d ", (k - 250) / 4);
    if (x > 0)
        printf("%d %d ", (x * 6 + 1) / 3, (x + 8) / 8);
    printf("%d %d %d\n", (byte * 12 + 5) / 4, x / 3 / 5, x % 12 % 3);
}

int main(void) {
    promised(999, 6, 7), promised(0, 0, 1);
    unbounded(5, 7, 3, 9), unbounded(INT_MAX, 7, 3, UINT_MAX), unbounded(INT_MAX / 7, 7, 2, UINT_MAX / 6);
    promise_broken_later(3);
    facts_end(-13, 255), facts_end(INT_MAX, 0), facts_end(INT_MIN, 7);
    return 0;
}
