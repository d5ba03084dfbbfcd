// Small local structs and arrays are private to an iteration, wherever they are declared.
// expect: applied
// flags: -std=gnu89 -Wdeclaration-after-statement
#include "support.h"

typedef struct { float re, im; } complex;
enum { N = 21, M = 13 };
static complex signal[2 * N], twiddle[N], pairs[N * M];
static float pixels[N * M * 4], sums[N * 4], blurred[N * M];

static void butterfly(complex *x, const complex *w, int half) {
    complex t, saved[2];
    int i;
#pragma hlo vectorize(4)
    for (i = 0; i < half; i++) {
        saved[0] = x[i];
        saved[1] = x[i + half];
        t.re = saved[1].re * w[i].re - saved[1].im * w[i].im;
        t.im = saved[1].re * w[i].im + saved[1].im * w[i].re;
        x[i + half].re = saved[0].re - t.re;
        x[i + half].im = saved[0].im - t.im;
        t.re += saved[0].re;
        t.im += saved[0].im;
        x[i] = t;
    }
}

static void channel_sums(float *out, const float *in, int n, int m) {
    int i, j, c;
#pragma hlo interchange(j, i)
    for (i = 0; i < n; i++) {
        float total[4] = {1, 2}, weight[2][2] = {{.5f}, {2, 3}};
        float gain = total[1] + weight[1][1];
        for (j = 0; j < m; j++)
            for (c = 0; c < 4; c++) total[c] += gain * in[(i * m + j) * 4 + c] * weight[c / 2][c % 2];
        for (c = 0; c < 4; c++) out[i * 4 + c] = total[c];
    }
}

static void line_buffer(float *out, const float *in, int n, int m) {
    float line[M];
    int i, j;
#pragma hlo unroll_and_jam(i: 4)
    for (i = 0; i < n; i++) {
        for (j = 0; j < m; j++) line[j] = in[i * m + j] * 3;
        for (j = 1; j < m; j++) out[i * m + j] = line[j] + line[j - 1];
    }
}

static void walk(complex *out, const float *in, int n, int m) {
    complex z;
    int i, j;
#pragma hlo interchange
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++) {
            z.re = in[i];
            z.im = in[j];
            *out++ = z;
        }
}

/* These carry values into the nest, from one iteration to the next, or out of it. */
static float carried(float *out, const float *in, int n, int m) {
    complex before = {1, 2}, after = {0, 0};
    float history[M] = {0};
    int i, j;
#pragma hlo tile(i: 4) vectorize(j: 4)
    for (i = 0; i < n; i++) {
        for (j = 0; j < m; j++) {
            out[i * m + j] = history[j] + before.re;
            history[j] = in[i * m + j];
        }
        before.re = before.im = after.re = in[i];
    }
    return after.re;
}

int main(void) {
    FILL_ARRAY(float, signal);
    FILL_ARRAY(float, twiddle);
    FILL_ARRAY(float, pixels);
    butterfly(signal, twiddle, N);
    channel_sums(sums, pixels, N, M);
    line_buffer(blurred, pixels, N, M);
    walk(pairs, pixels, N, M);
    SHOW(signal), SHOW(sums), SHOW(blurred), SHOW(pairs);
    printf("%f\n", carried(blurred, pixels, N, M));
    SHOW(blurred);
    return 0;
}
