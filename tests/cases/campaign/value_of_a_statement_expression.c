// expect: applied
// flags: -w
// The value is that of the last expression, under a label too, and whatever blanks follow it.
#include "support.h"

int main(void)
{
    int out[3][8], count = 0;
#pragma hlo tile(3) kmul
    for (int i = 0; i < 8; i++) {
        out[0][i] = ({
            __label__ done;
            int value = i * 3;
            if (i & 1)
                goto done;
            value = 1;
        done:
            value++ * 5;
        });
        out[1][i] = ({ count++; i * 7;; });
        out[2][i] = ({
#pragma GCC diagnostic push
            count++;
#pragma GCC diagnostic pop
        });
    }
    SHOW(out);
}
