/* y = W x, as in one step of a recurrent network or a language model */
#include "bench.h"

KERNEL void matvec(float *RESTRICT y, const float *RESTRICT w, int stride, const float *RESTRICT x, int rows, int cols)
{
#pragma hlo vectorize(i: LANES32)
    for (int i = 0; i < rows; i++) {
        const float *row = w + i * stride;
        float sum = 0.0f;
        for (int j = 0; j < cols; j++)
            sum += row[j] * x[j];
        y[i] = sum;
    }
}

void run(void)
{
    int rows = size(2000), cols = size(768), stride = cols + 16;
    float *y = checked(random_f32(rows)), *w = random_f32(rows * stride), *x = random_f32(cols);
    while (timing())
        matvec(y, w, stride, x, rows, cols);
}
