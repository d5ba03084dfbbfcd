/* C += A B, arranged as a tuned BLAS does it:
 *   tile, interchange          a 120 x 256 block of A stays in L2, and a 256 x 8 panel of B in L1;
 *   unroll_and_jam, vectorize  the innermost loop updates a 6 x 8 block of C;
 *   promote                    that block stays in registers: 12 of AVX2's 16;
 *   pack                       the panel of B is copied to a contiguous buffer.
 * With AVX-512, use a block of 8 x 24. */
#include "example.h"

void gemm(int n, int m, int p, double *C, const double *A, const double *B)
{
#pragma hlo tile(j: 128, k: 256) interchange(k_tile, j_tile, i) \
    unroll_and_jam(i: 6) vectorize(j: 8) promote pack(B: j_tile)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < p; k++)
                C[i * m + j] += A[i * p + k] * B[k * m + j];
}

int main(int argc, char **argv)
{
    int n = size_argument(argc, argv, 1000);
    size_t count = (size_t)n * n;
    double *C = new_array(count), *A = new_array(count), *B = new_array(count);
    clock_t start = clock();
    gemm(n, n, n, C, A, B);
    report(start, C, count);
    free(C);
    free(A);
    free(B);
    return 0;
}
