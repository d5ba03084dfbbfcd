// expect: applied
// options: --remarks
// says: promote pack(b:
// says: unroll_and_jam(row: 8)
// says: vectorize(at: 64)
#include "support.h"

#pragma hlo auto
static void product(int n, int m, int p, double *c, const double *a, const double *b) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < p; k++)
                c[i * m + j] += a[i * p + k] * b[k * m + j];
}

static void apply(int n, int m, double *y, const double *a, const double *x) {
#pragma hlo auto
    for (int row = 0; row < n; row++) {
        double sum = 0;
        for (int j = 0; j < m; j++)
            sum += a[row * m + j] * x[j];
        y[row] = sum;
    }
}

static void smooth(int n, int taps, float *out, const float *in, const float *weights) {
#pragma hlo auto
    for (int at = 0; at < n; at++) {
        float sum = 0;
        for (int k = 0; k < taps; k++)
            sum += weights[k] * in[at + k];
        out[at] = sum;
    }
}

static double a[300 * 300], b[300 * 300], c[300 * 300];
static float in[600], out[300], weights[300];

int main(void) {
    static const int sizes[][3] = {{0, 20, 20}, {5, 7, 3}, {13, 1, 0}, {131, 19, 270}, {75, 40, 2}};
    FILL_ARRAY(double, a);
    FILL_ARRAY(double, b);
    FILL_ARRAY(float, in);
    FILL_ARRAY(float, weights);
    for (size_t at = 0; at < COUNT(sizes); at++) {
        product(sizes[at][0], sizes[at][1], sizes[at][2], c, a, b);
        SHOW(c);
        apply(sizes[at][0], sizes[at][1], c, a, b);
        SHOW(c);
        smooth(sizes[at][0], sizes[at][1], out, in, weights);
        SHOW(out);
    }
    return 0;
}
