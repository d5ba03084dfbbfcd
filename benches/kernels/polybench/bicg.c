/* The two products of a biconjugate gradient step: s = A' r;  q = A p */
#include "bench.h"

KERNEL void bicg(int m, int n, double A[RESTRICT n][m], double s[RESTRICT m], double q[RESTRICT n],
                 double p[RESTRICT m], double r[RESTRICT n])
{
    for (int j = 0; j < m; j++)
        s[j] = 0;
#pragma hlo distribute(j) unroll_and_jam(i: 8) promote only(S1) vectorize(j: 2 * LANES64)
    for (int i = 0; i < n; i++) {
        q[i] = 0;
        for (int j = 0; j < m; j++) {
            s[j] += r[i] * A[i][j];
            q[i] += A[i][j] * p[j];
        }
    }
}

void run(void)
{
    int m = size(1900), n = size(2100);
    void *A = random_f64(n * m), *s = checked(random_f64(m)), *q = checked(random_f64(n));
    void *p = random_f64(m), *r = random_f64(n);
    while (timing())
        bicg(m, n, A, s, q, p, r);
}
