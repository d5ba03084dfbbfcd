// expect: applied
// Each way of counting keeps its iterations and its iterator's last value, whatever is left over.
#include <stdio.h>

struct span {
    int length;
    char tag[3];
};

static unsigned h;

static void see(long value) { h = h * 33 + (unsigned)value; }

static void count(int n, const struct span *span, int stride)
{
    struct span spans[16], *at;
    int numbers[16], *p, i = n, j;
#pragma hlo unroll(3)
    while (i--)
        see(i);
    see(i);
    i = n + 1;
#pragma hlo unroll(3)
    do
        see(i);
    while (--i);
#pragma hlo unroll(2)
    do {
        see(i);
        i += 2;
    } while (i < n);
    see(i);
#pragma hlo unroll(4)
    for (i = 0, j = 40; i + 2 <= span->length; i++, j -= 3)
        see(i * j);
    see(i + j);
#pragma hlo unroll(4)
    for (i = 1; i < n && i < 11; i += stride)
        see(i);
    see(i);
#pragma hlo unroll(4)
    for (p = numbers; p != numbers + n; p++)
        *p = (int)(p - numbers);
#pragma hlo unroll(3)
    while (p > numbers)
        see(*--p);
#pragma hlo unroll(3)
    for (at = spans; at < spans + n; at++) {
        if (at - spans == 9)
            break;
        see(at - spans);
    }
    see(at - spans);
}

int main(void)
{
    for (int n = 0; n < 15; n++) {
        count(n, &(struct span){n, ""}, 1 + n % 3);
        printf("%x\n", h);
    }
}
