// expect: applied
// The target's own side effects happen once, whatever its shape.
#include "support.h"
struct cell { int whole; unsigned low : 5; struct { short inner[3]; } part; };
static int calls;
static int next(void) { return calls++; }

#pragma hlo kmul
int main(void) {
    struct cell cells[4] = { { 1, 3, { { 1, 2, 3 } } }, { -7, 31, { { 4, 5, 6 } } }, { 9, 9, { { 7, 8, 9 } } } }, *p = cells;
    long grid[2][3] = { { 1, 2, 3 }, { 4, 5, 6 } };
    const int scale = 45;
    int i = 0;
    (p++)->low *= 7;
    p++->whole *= -45;
    cells[next()].part.inner[i++] *= 85;
    grid[next()][i++] *= 1000003;
    i = next() * 0 + next() * 1 * -1 + i * scale;
    printf("%u %d %d %ld %d %d\n", cells[0].low, cells[1].whole, cells[0].part.inner[0], grid[1][1], i, calls);
    return 0;
}
