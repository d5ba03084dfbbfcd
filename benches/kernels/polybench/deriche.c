/* Deriche's smoothing filter: second-order recursions both ways along the rows, then along the columns */
#include "bench.h"
#include <math.h>

KERNEL void deriche(int n, int m, float alpha, float in[RESTRICT n][m], float out[RESTRICT n][m],
                    float forward[RESTRICT n][m], float backward[RESTRICT n][m])
{
    float decay = expf(-alpha);
    float gain = (1 - decay) * (1 - decay) / (1 + 2 * alpha * decay - decay * decay);
    float a0 = gain, a1 = gain * decay * (alpha - 1), a2 = gain * decay * (alpha + 1), a3 = -gain * decay * decay;
    float b1 = 2 * decay, b2 = -decay * decay;
    float x1, x2, y1, y2;

#pragma hlo fuse(3) unroll_and_jam(i: 4)
    for (int i = 0; i < n; i++) {
        x1 = 0;
        y1 = 0;
        y2 = 0;
        for (int j = 0; j < m; j++) {
            forward[i][j] = a0 * in[i][j] + a1 * x1 + b1 * y1 + b2 * y2;
            x1 = in[i][j];
            y2 = y1;
            y1 = forward[i][j];
        }
    }
    for (int i = 0; i < n; i++) {
        x1 = 0;
        x2 = 0;
        y1 = 0;
        y2 = 0;
        for (int j = m - 1; j >= 0; j--) {
            backward[i][j] = a2 * x1 + a3 * x2 + b1 * y1 + b2 * y2;
            x2 = x1;
            x1 = in[i][j];
            y2 = y1;
            y1 = backward[i][j];
        }
    }
    for (int i = 0; i < n; i++)
#pragma hlo vectorize(j: LANES32)
        for (int j = 0; j < m; j++)
            out[i][j] = forward[i][j] + backward[i][j];

#pragma hlo specialize(n >= 16) interchange(i, j) vectorize(j: 2 * LANES32)
    for (int j = 0; j < m; j++) {
        x1 = 0;
        y1 = 0;
        y2 = 0;
        for (int i = 0; i < n; i++) {
            forward[i][j] = a0 * out[i][j] + a1 * x1 + b1 * y1 + b2 * y2;
            x1 = out[i][j];
            y2 = y1;
            y1 = forward[i][j];
        }
    }
#pragma hlo specialize(n >= 16) interchange(i, j) vectorize(j: 2 * LANES32)
    for (int j = 0; j < m; j++) {
        x1 = 0;
        x2 = 0;
        y1 = 0;
        y2 = 0;
        for (int i = n - 1; i >= 0; i--) {
            backward[i][j] = a2 * x1 + a3 * x2 + b1 * y1 + b2 * y2;
            x2 = x1;
            x1 = out[i][j];
            y2 = y1;
            y1 = backward[i][j];
        }
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            out[i][j] = forward[i][j] + backward[i][j];
}

void run(void)
{
    int n = size(4096), m = size(2160);
    void *in = random_f32(n * m), *out = checked(random_f32(n * m));
    void *forward = random_f32(n * m), *backward = random_f32(n * m);
    while (timing())
        deriche(n, m, 0.25f, in, out, forward, backward);
}
