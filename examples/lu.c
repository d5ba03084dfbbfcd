/* LU factorisation with no pivoting, in place. The schedule treats the division (S0) as column k of the update (S1),
 * so that both lie in one nest of three loops. Tiling that nest gives the blocked algorithm. */
#include "example.h"

void lu(int n, double A[n][n])
{
#pragma hlo schedule("S0[k,i] -> [k,i,k]; S1[k,i,j] -> [k,i,j]") tile(c0: 32, c1: 32, c2: 256) \
    interchange(c1, c0) vectorize(c2: 16)
    for (int k = 0; k < n; k++)
        for (int i = k + 1; i < n; i++) {
            A[i][k] /= A[k][k];
            for (int j = k + 1; j < n; j++)
                A[i][j] -= A[i][k] * A[k][j];
        }
}

int main(int argc, char **argv)
{
    int n = size_argument(argc, argv, 2000);
    size_t count = (size_t)n * n;
    double (*A)[n] = new_array(count);
    /* A dominant diagonal makes pivoting unnecessary. */
    for (int i = 0; i < n; i++)
        A[i][i] += n;
    clock_t start = clock();
    lu(n, A);
    report(start, A, count);
    free(A);
    return 0;
}
