// expect: applied
// The pointer's temporary is declared with a `typeof` that names the subscript's, which must come first.
#include "support.h"

static int pick(const int *values, int row, int column, int flag)
{
#pragma hlo cse
    return values[row * 4 + column] + (flag ? *(values + (row * 4 + column)) * (values + (row * 4 + column))[1] : 0);
}

int main(void)
{
    int values[16];
    FILL_ARRAY(int, values);
    printf("%d %d\n", pick(values, 1, 2, 1), pick(values, 2, 1, 0));
}
