// A `pow` or `log` of fixed values is tried by the guard. If it sets errno, the original nest runs.
// expect: applied
// fallback: allowed
#include "support.h"
#include <errno.h>
#include <math.h>

static float weights[19], moments[19];

static void update(float *w, const float *m, int n, float decay, int step) {
#pragma hlo vectorize(8)
    for (int i = 0; i < n; i++) {
        float corrected = m[i] / (1 - powf(decay, (float)step));
        w[i] -= corrected > 0 ? sqrtf(corrected) : corrected;
    }
}

int main(void) {
    FILL_ARRAY(float, moments);
    for (int step = 1; step < 100000; step *= 20)
        for (int n = 0; n <= 19; n += 19) {
            errno = EINTR;
            update(weights, moments, n, .9f, step);
            printf("%d\n", errno), SHOW(weights);
        }
    return 0;
}
