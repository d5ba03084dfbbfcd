// expect: applied
// A whole tile would be 256 KiB. ASan watches the ends of the smaller buffers.
#include "support.h"

enum { MOST = 270 };
static double a[3 * MOST], b[MOST * MOST], c[3 * MOST];

static void multiply(int n, int m, int p, double *C, const double *A, const double *B)
{
#pragma hlo tile(j: 128, k: 256) interchange(k_tile, j_tile, i) vectorize(j: 8) promote pack(B: j_tile)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < p; k++)
                C[i * m + j] += A[i * p + k] * B[k * m + j];
}

static void transpose(int n, int m, double *to, const double *from)
{
#pragma hlo tile(200, 200) pack(to: j_tile)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            if (from[i] > 0)
                to[j * n + i] = from[j];
}

int main(void)
{
    static const int sizes[] = {0, 1, 8, 9, 127, 129, 201, MOST};
    FILL_ARRAY(double, a);
    FILL_ARRAY(double, b);
    for (size_t first = 0; first < COUNT(sizes); first++)
        for (size_t second = 0; second < COUNT(sizes); second++) {
            multiply(3, sizes[first], sizes[second], c, a, b);
            transpose(sizes[first], sizes[second], b, a);
        }
    SHOW(b);
    SHOW(c);
}
