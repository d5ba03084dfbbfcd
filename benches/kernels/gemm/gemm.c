/* C += A B on flattened matrices. The benchmark picks the element type and the pragma with -D. */
#include "bench.h"

#ifdef SINGLE
#define REAL float
#define RANDOM random_f32
#define BLAS_GEMM cblas_sgemm
#define NR NR32
#define NC (12 * NR)
#define DEPTH 384
#define RECIPE_NR 48
#else
#define REAL double
#define RANDOM random_f64
#define BLAS_GEMM cblas_dgemm
#define NR NR64
#define NC NC64
#define DEPTH KC
#define RECIPE_NR 24
#endif

#ifdef OPENBLAS
#include <cblas.h>
#endif

KERNEL void gemm(int n, int m, int p, REAL *RESTRICT C, const REAL *RESTRICT A, const REAL *RESTRICT B)
{
#ifdef OPENBLAS
    BLAS_GEMM(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, m, p, 1, A, p, B, m, 1, C, m);
#else
#if defined RECIPE
#pragma hlo tile(i: 240, j: RECIPE_NR, k: 256) interchange(k_tile, i_tile, j_tile) \
    unroll_and_jam(i: 8) vectorize(j: RECIPE_NR) promote pack(B: j_tile)
#elif defined RECIPE_WITHOUT_PACK
#pragma hlo tile(i: 240, j: RECIPE_NR, k: 256) interchange(k_tile, i_tile, j_tile) \
    unroll_and_jam(i: 8) vectorize(j: RECIPE_NR) promote
#elif defined _OPENMP
#pragma hlo tile(j: 12 * NR, k: DEPTH) interchange(j_tile, k_tile, i) \
    unroll_and_jam(i: MR) vectorize(j: NR) promote pack(B: k_tile) parallel(j_tile)
#else
#pragma hlo tile(j: NC, k: DEPTH) interchange(k_tile, j_tile, i) \
    unroll_and_jam(i: MR) vectorize(j: NR) promote pack(B: j_tile)
#endif
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < p; k++)
                C[i * m + j] += A[i * p + k] * B[k * m + j];
#endif
}

void run(void)
{
    int n = size(1097);
    REAL *C = checked(RANDOM(n * n)), *A = RANDOM(n * n), *B = RANDOM(n * n);
    while (timing())
        gemm(n, n, n, C, A, B);
}
