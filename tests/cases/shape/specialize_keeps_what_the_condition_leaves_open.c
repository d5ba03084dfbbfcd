// expect: applied
// A variable that the loop changes isn't substituted, and neither is a zero that may be negative.
#include <stdio.h>

static double twice(double x) { return 2 * x; }
static double half(double x) { return x / 2; }

static void scale(int n, int step, double beta, double (*map)(double))
{
#pragma hlo specialize(step == 1 && beta == 0 && n > 2 && map == twice)
    for (int i = 0; i < n; i++) {
        printf("%g %d %d\n", map(beta * (i + 1)), i * step, n > 1 ? n : -n);
        step += i;
    }
}

int main(void)
{
    scale(4, 1, -0.0, twice);
    scale(4, 1, 0.0, half);
    scale(1, 1, 3, twice);
}
