// expect: applied
#include "support.h"
struct point { int x, y; };
typedef int row[2];
static int outer[2][3] = { { 1, 2, 3 }, { 4, 5, 6 } };

#pragma hlo flatten
static void run(int n, int m, long rows[][m], unsigned back) {
    struct point points[2][2] = { { { 1, 2 } }, [1][1] = { .y = 7 } };
    const char *words[2][2] = { { "a" }, { "b", "c" } };
    unsigned char text[][2][4] = { "a'\n", { "\x41" "1" }, { "\0011", "é" } };
    static int sparse[100][100] = { [99][98] = 1, 2 };
    row pairs[2][2] = { { { 1, 2 } }, { { 3, 4 }, { 5, 6 } } };
    int k = 1, cells[n + k][m], (*all)[n + k][m] = &cells;
    for (int i = 0; i <= n; i++)
        for (int j = 0; j < m; j++)
            cells[i][j] = i * 10 + j + outer[i & 1][j % 3];
    printf("%d %s %d %d %d %ld\n", points[1][1].y, words[1][1], sparse[99][99], pairs[1][1][0], (*all)[n][1], rows[-1][back]);
    SHOW(text), SHOW(points), SHOW(cells);
}

int main(void) {
    long rows[2][4] = { { 1, 2, 3, 4 } };
    run(2, 4, rows + 1, 3);
    return 0;
}
