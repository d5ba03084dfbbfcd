// expect: applied
#include "support.h"
struct point { int x, y; };

static void run(int *a, int k) {
    struct point p;
    int *kept;
#pragma hlo svect(4)
    {
        a[k] = 1;
        a[k + 1] = 2;
    }
#pragma hlo svect
    {
        p.x = k;
        p.y = 2 * k;
    }
#pragma hlo combine
    {
        a[0] += p.x;
        a[1] += a[0];
    }
#pragma hlo decombine
    switch (k) {
    case 0:
        kept = (int[]){ 4, 5 }, a[2]++, a[3] += 2;
        a[3] += kept[1];
        break;
    default:
        if (k > 1)
            a[2]--, a[3]--;
    }
    printf("%d %d %d %d %d\n", a[0], a[1], a[2], a[3], p.y);
}

int main(void) {
    int a[4] = { 0 };
    for (int k = 0; k < 3; k++)
        run(a, k);
    return 0;
}
