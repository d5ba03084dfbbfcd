/* Restoring division of 16-bit numbers, one quotient bit a step */
#include "bench.h"

KERNEL void divider(int n, const int *RESTRICT dividend, const int *RESTRICT divisor, int *RESTRICT quotient,
                    int *RESTRICT remainder)
{
#pragma hlo vectorize(i: 4 * LANES32)
    for (int i = 0; i < n; i++) {
        int q = 0, r = 0;
        for (int bit = 15; bit >= 0; bit--) {
            r = r << 1 | (dividend[i] >> bit & 1);
            q <<= 1;
            if (r >= divisor[i]) {
                r -= divisor[i];
                q |= 1;
            }
        }
        quotient[i] = q;
        remainder[i] = r;
    }
}

void run(void)
{
    int n = size(500000);
    int *dividend = random_i32(n, 65536), *divisor = random_i32(n, 255);
    int *quotient = checked(random_i32(n, 1)), *remainder = checked(random_i32(n, 1));
    for (int i = 0; i < n; i++)
        divisor[i]++;
    while (timing())
        divider(n, dividend, divisor, quotient, remainder);
}
