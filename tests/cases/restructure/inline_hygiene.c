// expect: applied
// Names keep their meaning, parameters their adjusted types, and cleanups their time.
#include "support.h"
typedef float vec3[3];
struct pair { int x, y; };
static int scale = 3;
static void release(int *p) { printf("released %d\n", *p); }
static int add(int a, int b) { return a + b; }
static int scaled(int a) { return add(a, 1) * scale; }
static float total(vec3 v, int n, const int grid[][n], int pick(int, int)) { return v[2] + grid[1][1] + pick(n, sizeof &v[0]); }
static struct pair swapped(struct pair p) { return (struct pair){ p.y, p.x }; }
static const char *name(void) { return __func__; }
static int guarded(int x) {
    __attribute__((cleanup(release))) int held = x;
    if (x > 2)
        return held++;
    return -1;
}
static int later(int x);

#pragma hlo inline(add, scaled, total, swapped, name, guarded, later)
static void run(int a, int scale) {
    vec3 v = { 1, 2, 3 };
    const int grid[2][2] = { { 1, 2 }, { 3, 4 } };
    int b = add(add(a, 1), a), result = scaled(b) + scale;
    guarded(a);
    printf("%d %g %d %s ", result, total(v, 2, grid, add), swapped((struct pair){ a, b }).x, name());
    printf("%d %d\n", guarded(b), later(a));
}

static int later(int x) { return x ? x - 1 : 7; }

int main(void) {
    run(0, 100), run(5, 200);
    return 0;
}
