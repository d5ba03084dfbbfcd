// expect: applied
#include "support.h"
static int calls;
static int next(void) { return ++calls; }
static void release(int *p) { printf("released %d\n", *p); }

#pragma hlo hoist_decls
static void hoisted(int n) {
    n++;
    struct pair { int a, b; } one = { n, 2 }, two = one;
    typedef long wide;
    wide x = next(), cells[n], y = x + 1;
    struct pair three = two;
    __typeof__(cells) *view = &cells;
    printf("%ld %ld %d %zu\n", x, y, three.a, sizeof *view);
}

#pragma hlo sink_decls
static void sunk(int n) {
    int base = 5, twice = base * 2, carried = 0, t, again, rounds = 0;
    static int visits;
top:
    if (n > 0) {
        if (!rounds)
            again = 0;
        printf("%d %d ", again++, visits++);
    }
    if (rounds++ < 2)
        goto top;
    for (int i = 0; i < n; i++)
        if (i % 2)
            t = i * 3, printf("%d %d ", t, carried += twice);
    puts("");
}

#pragma hlo sink_decls
static void switched(int n) {
    int shared = 11, own = 12;
    switch (n) {
    case 0:
        printf("%d ", shared++);
        break;
    case 1: {
        printf("%d ", own);
    }
    }
}

#pragma hlo remove_unused
static void pruned(int n) {
    typedef int spare;
    spare a = 1, b = a + 1, kept = next(), effect = next(), list[2] = { next(), 0 };
    int cells[n++], measured;
    __attribute__((cleanup(release))) int held = n;
    printf("%d %d %zu\n", kept, calls, sizeof measured);
}

int main(void) {
    hoisted(2), sunk(5), sunk(0), switched(0), switched(1), pruned(3);
    return 0;
}
