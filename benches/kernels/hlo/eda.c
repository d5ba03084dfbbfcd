/* Euclidean distance approximation: max(x, 7x/8 + y/2), where x and y are the larger and smaller magnitudes */
#include "bench.h"

#define ABS(a) ((a) < 0 ? -(a) : (a))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

KERNEL void eda(int n, const short *RESTRICT a, const short *RESTRICT b, int *RESTRICT distance)
{
#pragma hlo vectorize(i: 2 * LANES32)
    for (int i = 0; i < n; i++) {
        int x = MAX(ABS(a[i]), ABS(b[i])), y = MIN(ABS(a[i]), ABS(b[i]));
        distance[i] = MAX(x, x - x / 8 + y / 2);
    }
}

void run(void)
{
    int n = size(50000);
    void *a = random_i16(n), *b = random_i16(n), *distance = checked(random_i32(n, 1));
    while (timing())
        eda(n, a, b, distance);
}
