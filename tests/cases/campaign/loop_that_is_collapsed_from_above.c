// expect: skipped
// flags: -fopenmp
#include "support.h"

static int values[8][8];

int main(void)
{
#pragma omp parallel for collapse(2)
    for (int i = 0; i < 8; i++)
#pragma hlo to_while
        for (int j = 0; j < 8; j++)
            values[i][j] = i + j;
    SHOW(values);
}
