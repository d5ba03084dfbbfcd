// expect: skipped
// An offset from a table may reach the next row, so the rows aren't independent.
#include "support.h"

static int image[6][8], offsets[4] = {0, 9, 2, 11};

int main(void)
{
#pragma hlo reverse(i)
    for (int i = 1; i < 5; i++) {
        int *row = image[i];
        for (int j = 0; j < 4; j++)
            row[offsets[j]] = row[j] * 3 + i;
    }
    SHOW(image);
}
