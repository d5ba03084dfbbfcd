// expect: skipped
// A pointer that is made from one row of an array walks on into the others.
#include "support.h"

static int A[10][10];
static struct point { int v[3]; } points[10];

static void add_up(int *to, int count)
{
    for (int k = 0; k < count; k++)
        to[k] += to[k] / 2 + 1;
}

int main(void)
{
    FILL_ARRAY(int, A);
    FILL_ARRAY(int, points);
#pragma hlo reverse
    for (int i = 1; i < 10; i++) {
        int *row = A[i];
        for (int j = 0; j < 10; j++)
            row[j] += row[j - 10];
    }
#pragma hlo reverse
    for (int i = 1; i < 10; i++) {
        int *all = &A[0][0];
        all[i * 10] += A[i - 1][0];
    }
#pragma hlo reverse
    for (int i = 1; i < 9; i++) {
        add_up(A[i], 20);
        A[i][0] = i;
    }
#pragma hlo reverse
    for (int i = 1; i < 10; i++) {
        int *v = points[i].v;
        v[0] += v[-3];
    }
    SHOW(A);
    SHOW(points);
}
