// expect: applied
// flags: -fwrapv
// A narrower part that may wrap stays whole, and integer factors of a floating term don't multiply as integers.
#include "support.h"
#define FORMS(x, v, n, t) \
    printf("%lld ", 1LL + x * x * x + 3LL * x * x - 2LL * x); \
    printf("%u ", 4000000000u - 7 * x * x * x * x * x + x * x - x); \
    printf("%d ", v[1] * v[1] * v[1] * n - v[1] * v[1] + -v[1] * 3 - (n - v[1])); \
    printf("%a\n", t * n * n * t + t * t * t - 2 * t + 1)

#pragma hlo horner
static void by_horner(int x, const short *v, int n, double t) { FORMS(x, v, n, t); }

#pragma hlo estrin
static void by_estrin(int x, const short *v, int n, double t) { FORMS(x, v, n, t); }

int main(void) {
    for (int i = -3; i <= 3; i++) {
        short v[2] = { 0, i * 9000 };
        by_horner(i * 700001, v, 1 << 16, i * 0.5);
        by_estrin(i * 700001, v, 1 << 16, i * 0.5);
    }
    return 0;
}
