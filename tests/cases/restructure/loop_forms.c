// expect: applied
// Every loop goes through every form, with its `continue`, its scopes and its cleanups.
#include "support.h"
static void release(int *p) { printf("[%d]", *p); }
#define LOOPS(n) \
    int i = 0, *last = &i; \
    for (int k = 0; k < n; printf("."), k++) { \
        __attribute__((cleanup(release))) int held = k; \
        int cells[k + 1]; \
        if (k == 1) continue; \
        printf("%zu", sizeof cells); \
    } \
    while (i < n) { int by = 1 + i % 2; last = &by; i += *last; } \
    i = 0; \
    do { printf("%d", i); i = i + 1; } while (i < 3); \
    do { if (++i % 2) continue; printf("e"); } while (i < n); \
    for (;;) if (++i > 9) break; \
    printf(" %d\n", i)

#pragma hlo to_for
static void as_for(int n) { LOOPS(n); }
#pragma hlo to_while
static void as_while(int n) { LOOPS(n); }
#pragma hlo to_do_while
static void as_do(int n) { LOOPS(n); }
#pragma hlo to_while to_do_while to_for
static void round_trip(int n) { LOOPS(n); }

int main(void) {
    for (int n = 0; n < 8; n += 3)
        as_for(n), as_while(n), as_do(n), round_trip(n);
    return 0;
}
