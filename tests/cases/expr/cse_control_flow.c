// expect: applied
// A value is reused only where every path has computed it and none has changed it.
#include "support.h"
#include <errno.h>
#include <math.h>
struct node { int value; struct node *next; };

#pragma hlo cse
static void run(int a, int b, struct node *p, double x) {
    int sum = a * b + b * a;
    if (a > 2)
        sum += a - b;
    sum += a - b;
    switch (a) {
    case 1:
        sum += a ^ b;
        b++;
        __attribute__((fallthrough));
    case 2:
        sum += (a ^ b) + a * b;
    }
    sum += a | b;
    if (b & 1)
        goto inside;
    for (; a + b < 12; a++) {
        sum += a + b;
    inside:
        sum += (a + b) * (a | b);
    }
    sum += a << 2, a = b, sum += (a << 2) - (b << 2);
    sum += p->next->value * p->next->value;
    p->next = p;
    sum += p->next->value;
    double root = sqrt(x) + sqrt(x);
    errno = 0;
    root += sqrt(x);
    printf("%d %d %d\n", sum, errno == EDOM, root > 1);
}

int main(void) {
    for (int a = 0; a < 5; a++) {
        struct node last = { 5, 0 }, first = { a, &last };
        run(a, 3 - a / 2, &first, a - 2.0);
    }
    return 0;
}
