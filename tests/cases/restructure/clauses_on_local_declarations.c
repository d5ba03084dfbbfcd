// expect: applied
#include "support.h"
int main(void) {
    int n = 2;
#pragma hlo flatten
    int grid[2][3] = { { 1 }, { 4, 5 } }, (*row)[3] = grid + 1;
    int other[2][2] = { { 1, 2 }, { 3, 4 } };
#pragma hlo sink_decls
    int t;
#pragma hlo remove_unused
    int spare = n++;
    grid[0][2] = n;
#pragma hlo split_decls hoist_decls to_nac_types
    unsigned short a = 70000 - n, b = a / 2;
    for (int i = 0; i < 2; i++) {
        t = grid[i][2] + other[i][1];
        printf("%d %d %d %d\n", t, (*row)[i], a, b);
    }
    return 0;
}
