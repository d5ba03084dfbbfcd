// expect: applied
// Every declaration and every use of a flattened array changes, in annotated functions too.
#include "support.h"
extern short table[][3];
static int corner(void) { return table[1][2]; }

#pragma hlo flatten
short table[][3] = { { 1, 2 }, { 4, 5, 6 } };
static short *second = table[1];

#pragma hlo flatten(cube) to_nac_types
static double cube[2][2][2], plain[2][2];
#pragma hlo split_decls
static int x = 1, *px = &x;
#pragma hlo remove_unused
static int spare = 3, wanted = 4;
#pragma hlo to_nac_types
static double half = 0.5;

#pragma hlo kmul
static int scaled(int i) { return table[i][1] * 10; }

int main(void) {
#pragma hlo unroll(2)
    for (int i = 0; i < 8; i++)
        cube[i >> 2][i >> 1 & 1][i & 1] = i * half;
    {
        int table[1][1] = { { 9 } };
        printf("%d ", table[0][0]);
    }
    printf("%d %d %d %zu %d %d %g\n", corner(), second[1], scaled(1), sizeof table, *px, wanted, plain[1][1]);
    SHOW(cube);
    return 0;
}
