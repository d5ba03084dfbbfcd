/* A product of a matrix in compressed rows and a vector. */
#include "bench.h"

#pragma hlo auto
KERNEL void sparse(int n, const int *RESTRICT start, const int *RESTRICT column, const double *RESTRICT value,
                   const double *RESTRICT x, double *RESTRICT y)
{
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int at = start[i]; at < start[i + 1]; at++)
            sum += value[at] * x[column[at]];
        y[i] = sum;
    }
}

void run(void)
{
    int n = size(20000), *start = random_i32(n + 1, 1), *column = random_i32(16 * n, n);
    double *value = random_f64(16 * n), *x = random_f64(n), *y = checked(random_f64(n));
    for (int i = 0; i < n; i++)
        start[i + 1] = start[i] + 1 + i % 16;
    while (timing())
        sparse(n, start, column, value, x, y);
}
