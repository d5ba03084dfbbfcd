// expect: applied
// CHiLL's scripts for a matrix multiply on tables of rows. `known` is `assume`, and levels 1, 2 and 3 are i, j and n.
#include "support.h"

#define MULTIPLY(name, clauses)                                                                                        \
    static void name(float **A, float **B, float **C, int ambn, int an, int bm)                                        \
    {                                                                                                                  \
        int i, j, n;                                                                                                   \
        _Pragma("hlo assume(ambn > 0 && an > 0 && bm > 0)") _Pragma(clauses)                                           \
        for (i = 0; i < an; i++)                                                                                       \
            for (j = 0; j < bm; j++) {                                                                                 \
                C[i][j] = 0.0f;                                                                                        \
                for (n = 0; n < ambn; n++)                                                                             \
                    C[i][j] += A[i][n] * B[n][j];                                                                      \
            }                                                                                                          \
        printf("%s %d %d %d\n", #name, i, j, n);                                                                       \
    }

MULTIPLY(permuted, "hlo permute(n, j, i)")
MULTIPLY(distributed, "hlo distribute")
MULTIPLY(distributed_and_scaled, "hlo distribute only(S1) scale(i: 4) scale(j: 4)")
MULTIPLY(split, "hlo split(i < 5)")
MULTIPLY(split_inside, "hlo split(n < 5)")
MULTIPLY(unrolled, "hlo unroll(n: 4)")
MULTIPLY(tiled, "hlo tile(j: 4)")
MULTIPLY(peeled, "hlo peel(n: 1)")
MULTIPLY(shifted, "hlo shift_to(j: 3) only(S1) shift(j: 4)")
MULTIPLY(fused_again, "hlo distribute fuse fuse(j)")

int main(void)
{
    static void (*const versions[])(float **, float **, float **, int, int, int) = {
        permuted, distributed, distributed_and_scaled, split, split_inside, unrolled, tiled, peeled, shifted, fused_again,
    };
    static float cells[3][9][9];
    float *rows[3][9];
    for (int at = 0; at < 27; at++)
        rows[at / 9][at % 9] = cells[at / 9][at % 9];
    for (size_t version = 0; version < COUNT(versions); version++)
        for (int size = 1; size < 8; size += 3) {
            FILL_ARRAY(float, cells);
            versions[version](rows[0], rows[1], rows[2], size + 2, size, size + 1);
            SHOW(cells);
        }
}
