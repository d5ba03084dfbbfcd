// expect: applied
// options: --apply promote
#include "support.h"

int main(void)
{
#pragma hlo unroll(2)
    for (int i = 0; i < 5; i++)
        printf("%d\n", i);
}
