// expect: applied
// flags: -fopenmp
// A parallel loop keeps its directive in each version, and its inner loop can be unrolled.
#include <stdio.h>

static void fill(int *cells, int n, int mode)
{
#pragma hlo unswitch hoist unroll(j: 2)
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 5; j++)
            cells[i * 5 + j] = mode ? n * mode + j : i - n * 3;
}

int main(void)
{
    int cells[20];
    for (int mode = 0; mode < 2; mode++) {
        fill(cells, 4, mode);
        printf("%d %d\n", cells[3], cells[19]);
    }
}
