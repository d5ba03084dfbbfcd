// Inner loops whose start, bounds or base come from data, two windows of one array, and blocks sized at run time.
// expect: applied
#include "support.h"

enum { N = 9, M = 13 };
static float table[N * M], out[2 * N * M + 3];
static const int tokens[N] = {3, 0, 8, 3, 1, 7, 7, 2, 5}, starts[4] = {0, 7, 7, N};

static void embed(float *to, const float *from, const int *token, int n, int width) {
#pragma hlo vectorize(j: 4)
    for (int i = 0; i < n; i++) {
        const float *row = from + token[i] * width;
        for (int j = 0; j < width; j++) *to++ += *row++;
    }
}

static void sparse_times_dense(float *y, const float *x, const int *start, const int *column, int rows, int m) {
#pragma hlo vectorize(j: 4)
    for (int i = 0; i < rows; i++)
        for (int k = start[i]; k < start[i + 1]; k++)
            for (int j = 0; j < m; j++) y[i * m + j] += x[column[k] * m + j];
}

static void windows(float *a, int to, int from, int n, int m) {
#pragma hlo interchange
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++) a[to + i * m + j] += a[from + i * m + j];
}

static void blocked(float *to, const float *from, int n, int size) {
#pragma hlo interchange(j, i)
    for (int row = 0; row < n; row += size)
        for (int column = 0; column < n; column += size)
            for (int i = row; i < n && i < row + size; i++)
                for (int j = column; j < n && j < column + size; j++) to[j * n + i] -= from[i * n + j];
}

int main(void) {
    FILL_ARRAY(float, table);
    embed(out, table, tokens, N, M), SHOW(out);
    sparse_times_dense(out, table, starts, tokens, 3, M), SHOW(out);
    windows(out, N * M + 3, 0, N, M), windows(out, 1, N * M + 2, N, M), SHOW(out);
    blocked(out, table, N, 4), SHOW(out);
    return 0;
}
