// expect: applied
// Both the user's variable and the helper are renamed, and must not get the same name.
#include "support.h"

#pragma hlo kmul
static void fill(int n, int *out)
{
    int hlo_min = n * 6;
#pragma hlo tile(3)
    for (int i = 0; i < n; i++)
        out[i] = i + hlo_min;
}

int main(void)
{
    int out[8];
    fill(8, out);
    SHOW(out);
}
