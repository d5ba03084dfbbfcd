// expect: skipped
// flags: -fopenmp
// A store to one bit-field rewrites its neighbours.
#include "support.h"

static struct { unsigned has_left : 1, has_right : 1; } links[65];

int main(void)
{
#pragma hlo parallel
    for (int i = 0; i < 64; i++) {
        links[i].has_right = 1;
        links[i + 1].has_left = 1;
    }
    SHOW(links);
}
