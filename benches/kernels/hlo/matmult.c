/* C = A B on integers */
#include "bench.h"

KERNEL void matmult(int n, int C[RESTRICT n][n], int A[RESTRICT n][n], int B[RESTRICT n][n])
{
#pragma hlo tile(i: MC, j: NR32) unroll_and_jam(i: 4) vectorize(j: NR32) pack(B: j_tile)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int sum = 0;
            for (int k = 0; k < n; k++)
                sum += A[i][k] * B[k][j];
            C[i][j] = sum;
        }
}

void run(void)
{
    int n = size(500);
    void *C = checked(random_i32(n * n, 1)), *A = random_i32(n * n, 256), *B = random_i32(n * n, 256);
    while (timing())
        matmult(n, C, A, B);
}
