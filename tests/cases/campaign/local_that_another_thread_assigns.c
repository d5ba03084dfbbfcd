// expect: applied
// flags: -fopenmp
// After a barrier, a shared local may have the value that another thread gave it in other code.
#include "support.h"

int omp_get_thread_num(void);

int main(void)
{
    int round = 0, scale = next_random(), seen[4] = {0};
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
#pragma hlo hoist
        for (int i = 0; i < 4; i++) {
#pragma omp barrier
            seen[i] = 1;
            seen[i] += round * 3 + scale / 7;
#pragma omp barrier
        }
    } else {
#pragma hlo unroll_and_jam(4)
        for (int i = 0; i < 4; i++) {
            round = i + 1;
#pragma omp barrier
#pragma omp barrier
        }
    }
    SHOW(seen);
}
