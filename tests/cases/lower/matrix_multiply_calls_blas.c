// expect: applied
// The library here is a plain stand-in that counts its calls. The REFERENCE build prints the expected counts.
// All the values are small integers, so the order of a sum doesn't show.
#include "support.h"
#include <assert.h>

static int calls;

#define GEMM(name, T)                                                                                                  \
    void name(int order, int ta, int tb, int m, int n, int p, T alpha, const T *a, int lda, const T *b, int ldb,       \
              T beta, T *c, int ldc)                                                                                   \
    {                                                                                                                  \
        assert(order == 101 && beta == 1 && lda >= (ta == 111 ? p : m) && ldb >= (tb == 111 ? n : p) && ldc >= n);     \
        calls++;                                                                                                       \
        for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) for (int k = 0; k < p; k++)                            \
            c[i * ldc + j] += alpha * a[ta == 111 ? i * lda + k : k * lda + i] * b[tb == 111 ? k * ldb + j : j * ldb + k]; \
    }
GEMM(cblas_dgemm, double)
GEMM(cblas_sgemm, float)

#ifdef REFERENCE
#define CHECK(expected) SHOW(cells), SHOW(singles), printf("%d calls\n", p > 0 ? expected : 0)
#else
#define CHECK(expected) SHOW(cells), SHOW(singles), printf("%d calls\n", calls), calls = 0
#endif

static double cells[3][100];
static float singles[3][9][10];

#pragma hlo reassociate
static void run(int m, int n, int p, int ld, double alpha, double *a, double *b, double *c, double v[][ld])
{
#pragma hlo idiom
    for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) for (int k = 0; k < p; k++)
        c[i * ld + j] += a[i * p + k] * b[k * n + j];
    CHECK(1);
#pragma hlo idiom
    for (int k = p; k > 0; k--) for (int j = 1; j < n; j++) for (int i = 0; i < m; i++)
        c[j * m + i] = c[j * m + i] - b[j * ld + k] * alpha * v[k][i] * 2;
    CHECK(1);
#pragma hlo idiom
    for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) {
        singles[0][i][j] *= 2;
        for (int k = 0; k < p; k++) singles[0][i][j] += singles[1][k][i] * singles[2][j][k];
    }
    CHECK(1);
#pragma hlo idiom
    for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < p; k++) sum += a[i * p + k] * b[k * n + j];
        c[i * n + j] = alpha * sum;
    }
    CHECK(1);
#pragma hlo tile(i: 2) idiom
    for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) for (int k = 0; k < p; k++)
        c[i * n + j] += a[i * p + k] * b[k * n + j];
    CHECK(2);
    // The rows of `a` overlap, which BLAS doesn't take.
#pragma hlo idiom
    for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) for (int k = 0; k < p; k++)
        c[i * n + j] += a[i * (p - 1) + k] * b[k * n + j];
    CHECK(0);
}

int main(void)
{
    for (int at = 0; at < 270; at++)
        cells[at / 90][at % 90] = singles[at / 90][at / 10 % 9][at % 10] = (float)(1 + next_random() % 9);
    for (int p = 0; p < 7; p += 3)
        run(4, 5, p, 8, 3, cells[0], cells[1], cells[2], (double (*)[8])cells[0]);
}
