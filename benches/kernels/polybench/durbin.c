/* Solves the Yule-Walker equations for the autocorrelations r, by the Levinson-Durbin recursion */
#include "bench.h"

KERNEL void durbin(int n, double r[RESTRICT n], double y[RESTRICT n])
{
    double next[n], reflection = -r[0], error = 1, sum;
    y[0] = -r[0];
    for (int k = 1; k < n; k++) {
        error *= 1 - reflection * reflection;
        sum = 0;
        for (int i = 0; i < k; i++)
            sum += r[k - i - 1] * y[i];
        reflection = -(r[k] + sum) / error;
#pragma hlo vectorize(i: 2 * LANES64)
        for (int i = 0; i < k; i++)
            next[i] = y[i] + reflection * y[k - i - 1];
        for (int i = 0; i < k; i++)
            y[i] = next[i];
        y[k] = reflection;
    }
}

void run(void)
{
    int n = size(2000);
    double *r = random_f64(n), *y = checked(random_f64(n));
    /* This makes the Toeplitz matrix diagonally dominant. */
    for (int i = 0; i < n; i++)
        r[i] /= 2 * n;
    while (timing())
        durbin(n, r, y);
}
