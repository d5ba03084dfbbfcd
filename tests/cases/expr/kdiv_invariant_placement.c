// expect: applied
// A reciprocal is computed where its divisor is known, and a divisor that may trap only when it is used.
#include "support.h"
struct image { int scale; };

#pragma hlo kdiv
static long run(const int *a, int n, int d, const struct image *image) {
    long sum = 0;
    int i = 0;
    for (int row = 1; row < 4; row++)
        for (int j = 0; j < n; j++)
            sum += a[j] / row + a[j] % d;
    for (int j = 0; j < n; j++)
        sum += image ? a[j] / image->scale + j % image->scale : j / (d + 1);
retry:
    while (i < n)
        sum += a[i++] / d;
    if (d++ == 7 && n) {
        i = 0;
        goto retry;
    }
    return sum;
}

int main(void) {
    struct image image = { -6 };
    int a[50];
    FILL_ARRAY(int, a);
    printf("%ld %ld %ld\n", run(a, 50, 7, &image), run(a, 50, -3, 0), run(a, 0, 0, 0));
    return 0;
}
