// expect: applied
// options: --remarks
// says: only(c1_2)
#include "support.h"

enum { N = 150 };
static double a[N][N];

static void factor(int n) {
#pragma hlo auto
    for (int r = 0; r < n; r++)
        for (int c = 0; c <= r; c++) {
            for (int s = 0; s < c; s++)
                a[r][c] -= a[r][s] * a[c][s];
            a[r][c] *= 0.0009765625;
        }
}

int main(void) {
    for (int n = 0; n <= N; n += 50) {
        FILL_ARRAY(double, a);
        factor(n);
        SHOW(a);
    }
    return 0;
}
