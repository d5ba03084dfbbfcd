// expect: applied
// options: --remarks
// says: tile(c0: 8, c1: 4) distribute(c2)
// says: skew(j: 2 * i)
// says: split(j: j == k)
#include "support.h"

enum { N = 45 };
static double a[N][N], b[N][N];
static int d[N][N];

#pragma hlo auto
static void diffuse(int steps, int n) {
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                b[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                a[i][j] = b[i][j];
    }
}

#pragma hlo auto
static void relax(int n) {
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            a[i][j] = (a[i - 1][j + 1] + a[i - 1][j] + a[i][j - 1] + a[i + 1][j]) / 5;
}

#pragma hlo auto
static void connect(int n) {
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                d[i][j] ^= d[i][k] & d[k][j];
}

int main(void) {
    for (int n = 0; n <= N; n += 9) {
        FILL_ARRAY(double, a);
        FILL_ARRAY(int, d);
        diffuse(20, n);
        relax(n);
        connect(n);
        SHOW(a);
        SHOW(d);
    }
    return 0;
}
