// expect: skipped
// flags: -fopenmp
// OpenMP allows no threads inside a `simd` region.
#include "support.h"

int main(void)
{
    static int values[8][8];
#pragma omp simd
    for (int i = 0; i < 8; i++)
#pragma hlo parallel
        for (int j = 0; j < 8; j++)
            values[i][j] = i + j;
    SHOW(values);
}
