/* A transpose walks one matrix down its columns, and uses one element of each cache line that it loads.
 * In 32 x 32 tiles, the rest of each line is used before it leaves the cache. */
#include "example.h"

void transpose(int n, int m, double *b, const double *a)
{
    /* The arrays might overlap, so the filter adds a run-time check, with this nest as the fallback. */
#pragma hlo tile(32, 32) unroll(j: 4)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            b[j * n + i] = a[i * m + j];
}

int main(int argc, char **argv)
{
    int n = size_argument(argc, argv, 4000);
    size_t count = (size_t)n * n;
    double *a = new_array(count), *b = new_array(count);
    clock_t start = clock();
    transpose(n, n, b, a);
    report(start, b, count);
    free(a);
    free(b);
    return 0;
}
