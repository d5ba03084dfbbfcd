// expect: applied
// None of these increments is evaluated, so the loops must not count them.
#include "support.h"

static int cells[20];

static void inspected(int *next)
{
#pragma hlo flow
    for (int j = 0; j < 9; j++)
        cells[j] += __builtin_constant_p(*next++) + 1;
    printf("%d\n", (int)(next - cells));
}

static void iterator_inspected(void)
{
#pragma hlo flow
    for (int j = 0; j < 9; j++) {
        cells[j] += j;
        __builtin_classify_type(j++);
    }
}

static void in_types(int k)
{
#pragma hlo flow
    for (int j = 0; j < 4; j++) {
        void (*other)(int row[j]) = 0;
        void (*callback)(int row[k++]) = 0;
        cells[j] += k + _Alignof(int[k++ + 1]) + !callback + !other;
    }
    printf("%d\n", k);
}

static void overridden(int k)
{
#pragma hlo flow
    for (int j = 0; j < 4; j++) {
        int pair[2] = {[0] = k++, [0] = 2};
        cells[j] += k + pair[0];
    }
}

int main(void)
{
    inspected(cells), iterator_inspected(), SHOW(cells);
    in_types(3), SHOW(cells);
    overridden(3), SHOW(cells);
}
