/* A Chebyshev series at many points, by Clenshaw's recurrence. */
#include "bench.h"

#pragma hlo auto
KERNEL void chebyshev(int n, int degree, double *RESTRICT y, const double *RESTRICT x, const double *RESTRICT c)
{
    for (int i = 0; i < n; i++) {
        double next = 0, after = 0;
        for (int k = degree; k >= 1; k--) {
            double now = c[k] + 2 * x[i] * next - after;
            after = next;
            next = now;
        }
        y[i] = c[0] + x[i] * next - after;
    }
}

void run(void)
{
    int n = size(50000), degree = size(40);
    double *y = checked(random_f64(n)), *x = random_f64(n), *c = random_f64(degree + 1);
    while (timing())
        chebyshev(n, degree, y, x, c);
}
