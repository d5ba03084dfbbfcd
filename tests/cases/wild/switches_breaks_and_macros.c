// A `switch` around loops, a `break` that is a bound, and the statement-expression forms of MIN and MAX.
// expect: applied
#include "support.h"

#define MIN(a, b) __extension__({ __typeof__(a) a_ = (a); __typeof__(b) b_ = (b); a_ < b_ ? a_ : b_; })
#define MAX(a, b) __extension__({ __typeof__(a) x_ = (a); __typeof__(b) y_ = (b); x_ > y_ ? x_ : y_; })
enum { N = 14, M = 19 };
enum filter { COPY, NEGATE, HALVE, SKIP, OTHER };
static int in[N * M], out[N * M];

static void filter_rows(int *to, const int *from, int n, int m, enum filter filter) {
#pragma hlo unroll_and_jam(i: 2) vectorize(j: 4)
    for (int i = 0; i < n; i++) {
        switch (filter) {
        case COPY:
        case HALVE:
            for (int j = 0; j < m; j++) to[i * m + j] = from[i * m + j] / (filter == HALVE ? 2 : 1);
            break;
        default: {
            for (int j = 0; j < m; j++) to[i * m + j] = j;
            break;
        }
        case SKIP:
            continue;
        case NEGATE:
            for (int j = 0; j < m; j++) to[i * m + j] = -from[i * m + j];
        }
        to[i * m] += 1;
    }
}

static void by_class(int *to, const int *from, int n, int m) {
#pragma hlo interchange vectorize
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++) {
            int value = 1;
            switch (from[i * m + j] & 3) {
            case 0: value = 5; break;
            case 1: continue;
            }
            switch (from[i * m + j] & 12) {
            case 4: value += 7; /* fall through */
            case 8: value *= 3;
            }
            to[i * m + j] = value;
        }
}

static int clipped(int *to, const int *from, int n, int m, int limit) {
    int i, j = -1;
#pragma hlo interchange
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++) {
            if (i + j >= limit) break;
            to[j * n + i] = from[i + j];
        }
    return i * 100 + j;
}

static int endless(int *to, const int *from, int n) {
    int i = 0, k = 0;
#pragma hlo vectorize(4)
    while (1) {
        if (i == n) break;
        to[i] = from[i] + 1;
        i++;
    }
#pragma hlo vectorize(4)
    for (;;) {
        to[k++] *= 2;
        if (k >= n) break;
    }
    return i + k;
}

static int peak(const int *from, int n, int m) {
    int most = -1000;
#pragma hlo interchange vectorize
    for (int j = 0; j < MIN(m, 17); j++)
        for (int i = 0; i < n; i++) most = MAX(most, MIN(from[i * m + j], 90 + j));
    return most;
}

int main(void) {
    FILL_ARRAY(int, in);
    for (int filter = COPY; filter <= OTHER; filter++) filter_rows(out, in, N, M, (enum filter)filter), SHOW(out);
    by_class(out, in, N, M), SHOW(out);
    for (int limit = 0; limit < 40; limit += 9) printf("%d\n", clipped(out, in, N, M, limit)), SHOW(out);
    printf("%d %d %d\n", endless(out, in, 0), endless(out, in, 23), peak(in, N, M));
    SHOW(out);
    return 0;
}
