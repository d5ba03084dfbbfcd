// expect: applied
// The statements that may use a literal's address stay in its block.
#include "support.h"

struct point { int x, y; };

int main(void)
{
    int picked = 0, doubled = 0, counted = 0, product = 0;
#pragma hlo distribute
    for (int i = 0; i < 8; i++) {
        picked += (int[]){1, 2, 3}[i % 3];
        int *pair = (int[]){i, i * 2};
        doubled += pair[1];
    }
#pragma hlo distribute
    for (int i = 0; i < 8; i++) {
        counted = counted * 3 + i;
        struct point *at = &(struct point){i, -i};
        product += at->x * at->y;
    }
    printf("%d %d %d %d\n", picked, doubled, counted, product);
}
