// expect: skipped
// The first clause copies the label. The second must still see the jump to it.
#include "support.h"

int main(int count, char **arguments)
{
    int out[4][9] = {{0}}, n = 8 + count;
    (void)arguments;
#pragma hlo reverse(i) unroll(j: 2)
    for (int i = 0; i < 4; i++) {
        int j = 0;
        if (i & 1)
            goto middle;
        for (; j < n; j++) {
            out[i][j] += 1;
        middle:
            out[i][j] += 2;
        }
    }
    SHOW(out);
}
