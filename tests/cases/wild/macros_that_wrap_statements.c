// The `do { } while (0)` of a macro is no loop: clauses see through it, inside a nest and around one.
// expect: applied
#include "support.h"

#define SWAP(a, b) do { float swapped = (a); (a) = (b); (b) = swapped; } while (0)
#define CLIP(x) do { if ((x) < 9) break; (x) = 9; } while (0)
#define TRANSPOSE(to, from, n) do { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) to[j][i] = from[i][j]; } while (0)
static float a[13][13], b[13][13];

static void exchange(float *x, float *y, int n) {
#pragma hlo vectorize(4)
    for (int i = 0; i < n; i++) {
        SWAP(x[i], y[i]);
        CLIP(x[i]);
    }
}

int main(void) {
    FILL_ARRAY(float, a);
#pragma hlo tile(4, 4)
    TRANSPOSE(b, a, 13);
    exchange(a[1], b[2], 13);
    SHOW(a), SHOW(b);
    return 0;
}
