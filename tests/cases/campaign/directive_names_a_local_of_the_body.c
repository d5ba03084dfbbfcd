// expect: applied
// flags: -fopenmp
// `sum` must stay a scalar of that name, and the two statements of the capture must stay two.
#include "support.h"

static unsigned values[9][9], sums[9], tickets;

int main(void)
{
    FILL_ARRAY(unsigned, values);
#pragma hlo vectorize(i: 4)
    for (int i = 0; i < 9; i++) {
        unsigned sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < 9; j++)
            sum += values[i][j];
        sums[i] = sum;
    }
#pragma hlo combine
    {
        sums[0]++;
        sums[1]++;
#pragma omp atomic capture
        {
            sums[2] = tickets;
            tickets += 3;
        }
    }
    SHOW(sums);
}
