// An array is not private if an iteration reads what another wrote, or if a helper keeps its address.
// expect: skipped
static const float *last;
static void remember(float *row) { row[0] = 1; last = row; }

void stale(float *out, const float *in, int n, int m) {
    float line[64] = {0};
#pragma hlo unroll_and_jam(i: 2)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) line[j] = in[i * m + j];
        for (int j = 0; j < m; j++) out[i * m + j] = line[j] + line[m - i];
    }
}

float kept(float *restrict out, int n) {
    float row[1];
#pragma hlo reverse
    for (int i = 0; i < n; i++) {
        remember(row);
        out[i] = row[0] += (float)i;
    }
    return *last;
}

void rows_that_overlap(float *packed, int n) {
#pragma hlo reverse(i)
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i + 1; j++) packed[i * (i + 1) / 2 + j] = (float)i;
}
