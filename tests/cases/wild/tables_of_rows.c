// Rows behind two tables, or behind members of an array of structs. The guard visits each row once.
// expect: applied
#include "support.h"

enum { N = 5, M = 6, P = 11 };
struct channel { char id; float gain; float *samples; };
static float cells[2][N][M][P], *rows[2][N][M], **planes[2][N], mixed[M * P];

static void smooth(float ***to, float ***from, int n, int m, int p) {
#pragma hlo tile(2, 4, 4)
    for (int i = 1; i < n; i++)
        for (int j = 1; j < m; j++)
            for (int k = 0; k < p; k++) to[i][j][k] = from[i - 1][j][k] + from[i][j - 1][k];
}

static void scale(float ***to, float ***from, int n, int m, int p) {
#pragma hlo interchange(k, j, i)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < p; k++) to[i][j][k] = from[i][j][k] * 3;
}

static void interleave(float *out, struct channel *channels, int count, int length) {
#pragma hlo interchange vectorize(t: 4)
    for (int t = 0; t < length; t++)
        for (int c = 0; c < count; c++) out[t * count + c] = channels[c].samples[t] *= channels[c].gain;
}

static void mute(struct channel **channels, int count, int length) {
#pragma hlo interchange
    for (int t = 0; t < length; t++)
        for (int c = 0; c < count; c++) channels[c]->samples[t] *= .5f;
}

int main(void) {
    struct channel channels[M], *chosen[M];
    FILL_ARRAY(float, cells);
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < N; i++) {
            planes[side][i] = rows[side][N - 1 - i];
            for (int j = 0; j < M; j++) rows[side][i][j] = cells[side][i][j];
        }
    for (int c = 0; c < M; c++) {
        channels[c] = (struct channel){'a', (float)c, cells[0][1][c]};
        chosen[M - 1 - c] = channels + c;
    }
    smooth(planes[0], planes[1], N, M, P);
    scale(planes[1], planes[0], N, M, P);
    scale(planes[1], planes[1], N, M, P);
    interleave(mixed, channels, M, P);
    mute(chosen, M, P);
    SHOW(cells), SHOW(mixed);
    return 0;
}
