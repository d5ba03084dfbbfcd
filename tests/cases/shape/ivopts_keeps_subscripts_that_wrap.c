// expect: applied
// Nested loops, columns, narrow iterators and unsigned subscripts keep their addresses and last values.
#include <stdio.h>

static int grid[6][7], line[300];

static void walk(int n, int m, unsigned back, const int *cells)
{
    unsigned h = 0;
    int i;
    unsigned char narrow;
#pragma hlo ivopts
    for (i = 1; i < n; i++)
        for (int j = 0; j < m; j++)
            h = h * 33 + cells[j * 7 + i] + grid[j][i - 1] + cells[i * m + j] + cells[i * m + j + 1];
    h += i;
#pragma hlo ivopts
    for (i = 2; i <= n; i++)
        h = h * 33 + line[i] + line[i - 2];
    h += i;
#pragma hlo ivopts
    for (unsigned u = 3; u < 8; u++)
        h = h * 33 + line[u * 2 + back];
#pragma hlo ivopts
    for (narrow = 250; narrow < (unsigned char)(back - 1); narrow++)
        h = h * 33 + line[narrow] + narrow * 3;
    printf("%x %d\n", h, narrow);
}

int main(void)
{
    int cells[42];
    for (int at = 0; at < 300; at++)
        line[at] = cells[at % 42] = grid[at % 6][at % 7] = at * at % 97;
    for (int n = 0; n < 7; n++)
        walk(n, 6 - n, -n, cells);
}
