/* A quantised matrix product: 32-bit sums, shifted and saturated back to 8 bits */
#include "bench.h"
#include <stdint.h>

KERNEL void int8_matmul(int m, int n, int depth, const int8_t *RESTRICT a, int lda, const int8_t *RESTRICT b, int ldb,
                        int8_t *RESTRICT c, int ldc, int shift)
{
#pragma hlo tile(j: NR32) interchange(j_tile, i) unroll_and_jam(i: 4) vectorize(j: NR32) pack(b: j_tile)
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            int32_t acc = 0;
            for (int k = 0; k < depth; k++)
                acc += a[i * lda + k] * b[k * ldb + j];
            acc >>= shift;
            if (acc > INT8_MAX)
                acc = INT8_MAX;
            if (acc < INT8_MIN)
                acc = INT8_MIN;
            c[i * ldc + j] = (int8_t)acc;
        }
}

void run(void)
{
    int m = size(300), n = size(400), depth = size(600), lda = depth + 8, ldb = n + 16;
    int8_t *a = random_bytes(m * lda), *b = random_bytes(depth * ldb), *c = checked(random_bytes(m * n));
    while (timing())
        int8_matmul(m, n, depth, a, lda, b, ldb, c, n, fixed(11));
}
