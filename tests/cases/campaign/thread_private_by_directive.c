// expect: skipped
// flags: -fopenmp
// `threadprivate` gives other threads their own copy, as `__thread` does.
#include "support.h"

static int squares[64];
#pragma omp threadprivate(squares)

int main(void)
{
    static int cubes[64];
#pragma omp threadprivate(cubes)
#pragma hlo parallel
    for (int i = 0; i < 64; i++)
        squares[i] = i * i;
#pragma hlo parallel
    for (int i = 0; i < 64; i++)
        cubes[i] = i * i * i;
    SHOW(squares);
    SHOW(cubes);
}
