/* LU factorisation with no pivoting, in place. The schedule treats the division (S0) as column k of the update (S1),
 * so that both lie in one nest of three loops. For each tile of k, `split` parts the panel from the columns to its
 * right (c1_2), whose update is a matrix product and gets a register block. */
#include "example.h"

void lu(int n, double A[n][n])
{
#pragma hlo schedule("S0[k,i] -> [i,k,k]; S1[k,i,j] -> [i,j,k]") tile(c2: 64) interchange(c2_tile, c0, c1) \
    split(c1 < 64 * c2_tile + 64) distribute(c0) only(c1_2) \
    tile(c1: 128) interchange(c1_tile, c0) unroll_and_jam(c0: 4) vectorize(c1: 8) promote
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
