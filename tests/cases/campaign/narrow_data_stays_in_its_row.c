// expect: applied
// A byte can't leave a row of 256, and a table that is only read may be walked anywhere.
#include "support.h"

static int counts[6][256], weights[6][8], picks[9] = {1, 7, 3};
static unsigned char bytes[6][9];

int main(void)
{
    FILL_ARRAY(unsigned char, bytes);
    FILL_ARRAY(int, weights);
#pragma hlo reverse(i)
    for (int i = 1; i < 6; i++) {
        int *row = counts[i];
        const int *weight = weights[i];
        for (int j = 0; j < 9; j++)
            row[bytes[i][j]] = row[bytes[i][j]] / 2 + weight[picks[j]] / 2;
    }
    SHOW(counts);
}
