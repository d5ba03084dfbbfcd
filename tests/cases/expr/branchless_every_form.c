// expect: applied
#include "support.h"
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) __extension__({ __typeof__(a) a_ = (a), b_ = (b); a_ > b_ ? a_ : b_; })

static short smaller(short a, short b) { return a < b ? a : b; }
static long larger(long a, long b) { if (a >= b) return a; return b; }
static int clamp(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }
static float relu(float x) { return x > 0 ? x : 0.0f; }

#pragma hlo branchless
static void forms(int x, int y) {
    int k = x / 2;
    unsigned u = y;
    printf("%d %d %u %d ", MIN(x, y), MAX(x, y), MIN(u, 7u), MIN(MIN(x, 9), y / 2));
    printf("%d %ld %d %d ", smaller(x, y), larger(k++, y), clamp(x), x > 0 ? -x : x);
    printf("%d %lld %d ", abs(y / 2), llabs(x), k);
    printf("%a %a %a %a\n", relu(x), fabs(x * -0.0), fmin(x, 2.5), fabsf((float)y));
}

int main(void) {
    static const int values[] = { 0, 1, -1, 200, 256, -70000, INT_MAX, INT_MIN };
    for (unsigned i = 0; i < COUNT(values); i++)
        for (unsigned j = 0; j < COUNT(values); j++)
            forms(values[i], values[j]);
    return 0;
}
