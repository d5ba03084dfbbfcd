// expect: applied
// fallback: allowed
// options: --remarks
// says: pointers stay in their rows
// Whether a pointer stays in its row depends on a size, or on the length of the rows.
#include "support.h"

static int A[12][10];

static void fixed_rows(int m)
{
#pragma hlo reverse
    for (int i = 0; i < 10; i++) {
        int *row = A[i];
        for (int j = 0; j < m; j++)
            row[j] = row[j] / 2 + i;
    }
}

static void variable_rows(int length, int m, int (*rows)[length])
{
#pragma hlo reverse
    for (int i = 0; i < 10; i++) {
        int *row = rows[i];
        for (int j = 0; j < m; j++)
            row[j] = row[j] / 2 + i;
    }
}

static void whole_array(int count)
{
#pragma hlo vectorize
    for (int k = 0; k < count; k++)
        *(&A[0][0] + k) += k;
}

int main(void)
{
    for (int m = 9; m < 13; m++) {
        FILL_ARRAY(int, A);
        fixed_rows(m);
        SHOW(A);
        variable_rows(10, m, A);
        SHOW(A);
        whole_array(m * 10);
        SHOW(A);
    }
}
