// expect: skipped
// flags: -fopenmp
// No declaration may stand among sections, and a capture's statements keep their form.
#include "support.h"

static unsigned values[3] = {1, 2, 3};

int main(void)
{
#pragma hlo cse
#pragma omp parallel sections
    {
        values[0] = (values[2] + 1) * (values[2] + 1);
#pragma omp section
        values[1]++;
    }
#pragma omp atomic capture
    {
        values[0] = values[1];
#pragma hlo kmul
        values[1] *= 3;
    }
    SHOW(values);
}
