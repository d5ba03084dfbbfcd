// Two planes that are one, or two channels with one buffer, must send the call to the original nest.
// expect: applied
// fallback: allowed
#include "support.h"

struct channel { float gain; float *samples; };
static float cells[3][9], *rows[3] = {cells[0], cells[1], cells[2]}, **planes[2] = {rows, rows};

static void decay(float ***a, int n, int m, int p) {
#pragma hlo reverse(i)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < p; k++) a[i][j][k] = a[i][j][k] * .5f + (float)i;
}

static void amplify(struct channel *channels, int count, int length) {
#pragma hlo reverse(c)
    for (int c = 0; c < count; c++)
        for (int t = 0; t < length; t++) channels[c].samples[t] = channels[c].samples[t] * channels[c].gain + 1;
}

int main(void) {
    struct channel channels[3] = {{2, cells[0]}, {3, cells[2]}, {4, cells[0] + 3}};
    FILL_ARRAY(float, cells);
    decay(planes, 2, 3, 9), SHOW(cells);
    amplify(channels, 3, 6), SHOW(cells);
    return 0;
}
