// expect: applied
// flags: -fopenmp
// The threads' partial sums are added up under a lock that the caller can't be holding.
#include "support.h"

static int total_of(const int *values, int count)
{
    int total = 0;
#pragma hlo parallel
    for (int i = 0; i < count; i++)
        total += values[i];
    return total;
}

int main(void)
{
    int values[64];
    FILL_ARRAY(int, values);
#pragma omp critical
    printf("%d\n", total_of(values, 64));
}
