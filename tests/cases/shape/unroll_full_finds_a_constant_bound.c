// expect: applied
// The count is bounded by a sizeof, a constant variable, a shift, a minimum, a remainder, an offset or a promise.
#include <stdio.h>

#define MIN(a, b) ({ __typeof__(a) x_ = (a), y_ = (b); x_ < y_ ? x_ : y_; })

enum channel { RED, GREEN, BLUE, CHANNELS };

static const int taps = 5;
static unsigned h;

static int least(int a, int b) { return a < b ? a : b; }

static void bounded(int n, int start, size_t block)
{
    static const short weights[] = {3, 1, 4, 1, 5};
    const int width = 3;
    int i;
#pragma hlo unroll(full)
    for (size_t k = 0; k < sizeof weights / sizeof weights[0]; k++)
        h = h * 33 + weights[k];
#pragma hlo unroll(full)
    for (i = width; i < taps; i++)
        h = h * 33 + i;
    h += i;
#pragma hlo unroll(full)
    for (unsigned bit = 64; bit; bit >>= 1)
        h = h * 33 + (n & bit);
#pragma hlo unroll(full)
    for (i = 0; i < MIN(n, 6); i++)
        h = h * 33 + i;
    h += i;
#pragma hlo unroll(full)
    for (i = 0; i < least(4, n); i++)
        h = h * 33 + i;
#pragma hlo unroll(full)
    for (i = 0; i < n % 4; i++)
        h = h * 33 + i;
#pragma hlo unroll(full)
    for (i = start - 1; i <= start + 2; i++)
        h = h * 33 + i;
#pragma hlo unroll(full)
    for (i = start; i < (start + 4 < n ? start + 4 : n); i++)
        h = h * 33 + i;
    h += i;
#pragma hlo unroll(full)
    for (size_t k = block; k < block + 3; k++)
        h = h * 33 + k;
#pragma hlo assume(n <= 40) unroll(full)
    for (i = 0; i < n; i++)
        h = h * 33 + i;
#pragma hlo unroll(full)
    for (enum channel channel = RED; channel < CHANNELS; channel++)
        h = h * 33 + channel;
    for (int row = 0; row < 4; row++) {
#pragma hlo unroll(full)
        for (i = 0; i <= row; i++)
            h = h * 33 + i;
#pragma hlo unroll(full)
        for (i = row; i < 4; i++)
            h = h * 33 + i;
    }
    if (n < 3)
#pragma hlo unroll(full)
        for (i = 0; i < n; i++)
            h = h * 33 + i;
    int left = 3;
#pragma hlo unroll(full)
    while (left--)
        h = h * 33 + left;
    printf("%x %d %d\n", h, i, left);
}

int main(void)
{
    for (int n = -1; n <= 40; n++)
        bounded(n, n % 7, (size_t)0 - n);
}
