// expect: applied
// The rewritten code declares something that the code after it uses, or that gives a statement expression its value.
#include "support.h"

static int values[8][8];

int main(void)
{
    int last = 0, size = __extension__({
#pragma hlo to_nac_types
        unsigned char narrow = 200;
        narrow + 1;
    });
#pragma hlo reverse(j)
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) {
#pragma hlo kmul
            last = (values[i][j] + i + j) * 7;
            values[i][j] = last + 1;
        }
    printf("%d %d\n", size, last);
    SHOW(values);
}
