// expect: applied
// flags: -fopenmp
// The iterator must keep its value for another tool's pragma.
#include "support.h"

int main(void)
{
    int i, threads = 0, weights[4] = {1, 2, 3, 4}, total = 0;
#pragma hlo unroll(full)
    for (i = 1; i < 4; i++) {
#pragma omp parallel num_threads(i) reduction(+ : threads)
        threads++;
    }
#pragma hlo ivopts
    for (int k = 0; k < 4; k++) {
        total += weights[k];
#pragma omp parallel num_threads(k + 1) reduction(+ : threads)
        threads++;
    }
    printf("%d %d\n", threads, total);
}
