/* The most base pairs that each stretch of an RNA strand can form. Bases are 0 to 3, and pair if they add up to 3. */
#include "bench.h"

#define MAX(a, b) ((a) >= (b) ? (a) : (b))

KERNEL void nussinov(int n, char base[RESTRICT n], int pairs[RESTRICT n][n])
{
#pragma hlo specialize(n >= 16) \
    schedule("S0[i,j] -> [-i,j-1,j]; S1[i,j] -> [-i,j-1,j]; S2[i,j] -> [-i,j-1,j]; S3[i,j] -> [-i,j-1,j]; S4[i,j,k] -> [-i,k,j]") \
    only(S4) vectorize(c2: 2 * LANES32) promote
    for (int i = n - 1; i >= 0; i--)
        for (int j = i + 1; j < n; j++) {
            pairs[i][j] = MAX(pairs[i][j], pairs[i][j - 1]);
            pairs[i][j] = MAX(pairs[i][j], pairs[i + 1][j]);
            /* Neighbours can't pair. */
            if (i < j - 1)
                pairs[i][j] = MAX(pairs[i][j], pairs[i + 1][j - 1] + (base[i] + base[j] == 3));
            else
                pairs[i][j] = MAX(pairs[i][j], pairs[i + 1][j - 1]);
            for (int k = i + 1; k < j; k++)
                pairs[i][j] = MAX(pairs[i][j], pairs[i][k] + pairs[k + 1][j]);
        }
}

void run(void)
{
    int n = size(2500);
    char *base = random_bytes(n);
    void *pairs = checked(random_i32(n * n, 1));
    for (int i = 0; i < n; i++)
        base[i] &= 3;
    while (timing())
        nussinov(n, base, pairs);
}
