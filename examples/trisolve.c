/* Forward substitution for L x = b. Each row is one chain of subtractions, and waits for the rows above it.
 * The schedule treats the division (S2) as column i of row i. Eight rows can then advance together, column by
 * column, and their chains overlap in the CPU. */
#include "example.h"

void trisolve(int n, double L[n][n], double *x, const double *b)
{
#pragma hlo schedule("S0[i] -> [i,-1]; S1[i,j] -> [i,j]; S2[i] -> [i,i]") unroll_and_jam(c0: 8)
    for (int i = 0; i < n; i++) {
        x[i] = b[i];
        for (int j = 0; j < i; j++)
            x[i] -= L[i][j] * x[j];
        x[i] /= L[i][i];
    }
}

int main(int argc, char **argv)
{
    int n = size_argument(argc, argv, 4000);
    double (*L)[n] = new_array((size_t)n * n);
    double *x = new_array(n), *b = new_array(n);
    for (int i = 0; i < n; i++)
        L[i][i] += n;
    clock_t start = clock();
    trisolve(n, L, x, b);
    report(start, x, n);
    free(L);
    free(x);
    free(b);
    return 0;
}
