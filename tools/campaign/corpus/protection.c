// Memory that may be read and not written, or that ends where the original stops.
#include "corpus.h"
unsigned A[14][40], B[14][40], K;
static const unsigned fixed[14][40] = {{1, 2, 3}, {4, 5}, [9] = {[20] = 6}};
void *malloc(__SIZE_TYPE__), *memset(void *, int, __SIZE_TYPE__), free(void *);

/* The compiler must not see that the stores would go to a constant. */
static unsigned (*volatile read_only)[40] = (unsigned (*)[40])fixed;
static unsigned *volatile nowhere;

static unsigned *exactly(int count) { return memset(malloc(count * sizeof(unsigned)), 1, count * sizeof(unsigned)); }

void store_never_runs(int n, int m) {
    unsigned (*target)[40] = read_only;
    EACH_CELL
        if (target[i][j] > 9)
            target[i][j] = 9;
    EACH_CELL
        if (fixed[i][j] > 9)
            target[i][0] += j;
    EACH_CELL {
        A[i][j] += target[0][1];
        if (fixed[i][j] == 77)
            target[0][1] = A[i][j];
    }
}

void inner_loop_is_empty(int n, int m) {
    unsigned (*target)[40] = read_only, *missing = nowhere;
    EACH_CELL
        for (int k = 0; k < m - 37; k++)
            target[i][j] += A[i][k] * B[k][j];
    EACH_CELL {
        B[i][j]++;
        for (int k = 40; k < j; k++)
            missing[i] += missing[k];
    }
    EACH_CELL
        for (unsigned k = 6; k < fixed[i][j]; k++)
            target[i][j] = *missing;
}

void upper_rows_are_constant(int n, int m) {
    unsigned *rows[14];
    EACH_ROW
        rows[i] = i < 2 ? read_only[i] : A[i];
    for (int i = 2; i < n; i++)
        EACH_COLUMN
            rows[i][j] += rows[i - 2][j] + rows[i - 1][j];
    EACH_CELL
        if (i >= 2)
            rows[i][j] += rows[1][j];
}

void triangle_ends_early(int n, int m) {
    unsigned *lower = exactly(n ? (n - 1) * n + 1 : 0);
    EACH_ROW
        for (int j = 0; j < n - i; j++)
            for (int k = 0; k < m; k++)
                A[i][k] += lower[i * n + j] * (j + k);
    free(lower);
}

void last_row_is_short(int n, int m) {
    unsigned *padded = exactly(n && m ? (n - 1) * 50 + m : 0);
    EACH_CELL
        padded[i * 50 + j] += A[i][j];
    EACH_COLUMN
        EACH_ROW
            for (int k = 0; k < m; k++)
                B[i][k] += padded[i * 50 + j] * A[0][k];
    free(padded);
}

void gaps_at_the_end(int n, int m) {
    unsigned *every_third = exactly(m ? 3 * m - 2 : 0);
    EACH_CELL
        every_third[3 * j] += A[i][j] + i;
    EACH_CELL
        B[i][j] += every_third[3 * (m - 1 - j)];
    free(every_third);
}

void neighbours_behind_tests(int n, int m) {
    unsigned *row = exactly(m);
    EACH_CELL
        A[i][j] += (j ? row[j - 1] : 5) + (j + 1 < m && row[j + 1] > A[i][j]);
    EACH_CELL {
        if (j == m - 1)
            continue;
        B[i][j] += row[j + 1];
    }
    EACH_ROW
        for (int j = 0; j < 40; j++)
            B[i][j] += j < m ? row[j] : 1;
    free(row);
}

void data_says_where_it_ends(int n, int m) {
    unsigned *row = exactly(m), present[40];
    for (int j = 0; j < 40; j++)
        present[j] = j < m;
    EACH_ROW
        for (int j = 0; j < 40; j++)
            if (present[j])
                row[j] += A[i][j];
    EACH_ROW
        for (int j = 0; j < 40; j++)
            A[i][j] += present[j] ? row[j] : row != 0;
    EACH_ROW
        for (int j = 0; present[j]; j++)
            B[i][j] ^= row[j];
    free(row);
}

void index_is_valid_when_used(int n, int m) {
    unsigned *row = exactly(m);
    int where[40];
    for (int j = 0; j < 40; j++)
        where[j] = j % 3 ? j : -1000000;
    EACH_CELL
        if (where[j] >= 0)
            A[i][j] += row[where[j]];
    EACH_CELL
        B[i][j] += where[j] < 0 ? 2 : row[where[j]] / (where[j] + 1000000);
    free(row);
}

void optional_arguments(int n, int m) {
    unsigned *bias = n & 1 ? nowhere : B[13], **table = n > 7 ? 0 : &bias;
    EACH_CELL
        A[i][j] += bias ? bias[j] : 1;
    EACH_CELL
        if (table && *table)
            A[i][j] += (*table)[i];
    EACH_CELL
        A[i][j] += !bias || *bias > j;
}

void freed_as_it_goes(int n, int m) {
    unsigned *rows[14];
    EACH_ROW
        rows[i] = exactly(m);
    EACH_ROW {
        EACH_COLUMN
            B[i][j] += rows[i][j];
        free(rows[i]);
    }
    unsigned *row = exactly(m);
    EACH_ROW {
        EACH_COLUMN
            K += row[j] += i;
        free(row);
        row = exactly(m);
    }
    free(row);
}

void only_the_first_member_exists(int n, int m) {
    struct pair { unsigned first, second; } *pairs = (void *)exactly(m ? 2 * m - 1 : 0);
    unsigned *firsts = (unsigned *)pairs;
    EACH_CELL
        A[i][j] += firsts[2 * j] + (j + 1 < m ? pairs[j].second : 0);
    free(pairs);
}

void unused_rows_are_null(int n, int m) {
    unsigned *rows[14] = {0};
    for (int i = 0; i < n; i += 2)
        rows[i] = A[i];
    EACH_CELL
        if (i % 2 == 0)
            rows[i][j] += B[i][j];
    EACH_CELL
        if (rows[i])
            B[i][j] += rows[i][j];
    EACH_ROW
        for (int j = 0; j < (i & 1 ? 0 : m); j++)
            rows[i][j]++;
}

int main(void) {
    TRY_ON_ABK(store_never_runs);
    TRY_ON_ABK(inner_loop_is_empty);
    TRY_ON_ABK(upper_rows_are_constant);
    TRY_ON_ABK(triangle_ends_early);
    TRY_ON_ABK(last_row_is_short);
    TRY_ON_ABK(gaps_at_the_end);
    TRY_ON_ABK(neighbours_behind_tests);
    TRY_ON_ABK(data_says_where_it_ends);
    TRY_ON_ABK(index_is_valid_when_used);
    TRY_ON_ABK(optional_arguments);
    TRY_ON_ABK(freed_as_it_goes);
    TRY_ON_ABK(only_the_first_member_exists);
    TRY_ON_ABK(unused_rows_are_null);
}
