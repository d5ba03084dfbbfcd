/* Each Jacobi sweep streams both grids through the cache. Time tiling runs many sweeps on one patch instead.
 * A point needs its neighbours from the sweep before, so the schedule slides each sweep by a row (c1). Every
 * dependence then points forwards in the steps (c0) and the rows, which can be tiled. Each row is swept whole. */
#include "example.h"

enum { STEPS = 50 };

void jacobi(int steps, int n, double A[n][n], double B[n][n])
{
#pragma hlo schedule("S0[t,i,j] -> [t, 2*t+i, j]; S1[t,i,j] -> [t, 2*t+i+1, j]") \
    tile(c0: 8, c1: 2) distribute(c2) vectorize(c2: 16)
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                B[i][j] = 0.25 * (A[i - 1][j] + A[i][j - 1] + A[i][j + 1] + A[i + 1][j]);
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                A[i][j] = 0.25 * (B[i - 1][j] + B[i][j - 1] + B[i][j + 1] + B[i + 1][j]);
    }
}

int main(int argc, char **argv)
{
    int n = size_argument(argc, argv, 3000);
    size_t count = (size_t)n * n;
    void *A = new_array(count), *B = new_array(count);
    clock_t start = clock();
    jacobi(STEPS, n, A, B);
    report(start, A, count);
    free(A);
    free(B);
    return 0;
}
