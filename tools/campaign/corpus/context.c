// What a nest takes from around it and leaves behind: types, values that may be unset or trap, and final values.
#include "corpus.h"
#include <limits.h>
#include <stdlib.h>

unsigned A[14][40], B[14][40], K;
typedef unsigned short T;

enum { SCALE = 3 };

struct box {
    T v;
    int n;
};

int zero, huge = INT_MAX;
struct box *none;

static unsigned scaled(int j) {
    T t = j * 9000;
    return t * SCALE + sizeof(struct box) + (T)(j * 70000);
}

static struct box boxed(int j) {
    struct box b = {j * 9000, j};
    return b;
}

void type_defined_in_a_query(int n, int m) {
    EACH_CELL {
        A[i][j] = sizeof(struct own { char c[5]; }) + (enum {ONE = 1}) j;
        B[i][j] = sizeof(struct own) + ONE;
    }
}

void type_defined_in_a_row(int n, int m) {
    EACH_ROW {
        typedef signed char T;

        struct box {
            T v;
        };

        EACH_COLUMN {
            T t = j * 9;
            struct box b = {t};
            A[i][j] = t;
            B[i][j] = b.v + scaled(j);
        }
    }
}

void names_hidden_from_helper(int n, int m) {
    int SCALE = 5;
    typedef long T;

    struct box {
        char c;
    };

    EACH_CELL
        A[i][j] = scaled(j) + SCALE + sizeof(T) + boxed(j).v;
}

void type_hidden_by_variable(int n, int m) {
    T t;
    struct box b;
    EACH_CELL {
        int T = j;
        t = T * 9000;
        b = boxed(T);
        A[i][j] = t + b.v;
    }
}

void type_hidden_before_nest(int n, int m) {
    T t, *p = (T *)B;

    struct box b;
    {
        int T = 2;
        struct box;
        EACH_CELL {
            t = j * 9000;
            b = boxed(j);
            A[i][j] = t + T + b.n;
            p[i * 40 + j] += b.v;
        }
    }
}

void unnamed_types(int n, int m) {
    struct {
        unsigned a, b;
    } t, row[40] = {0};

    enum { lo, hi } e;

    EACH_CELL {
        t = row[j];
        t.a += i;
        e = j & 1;
        row[j] = t;
        A[i][j] = t.a + e;
    }
}

void initialized_by_itself(int n, int m) {
    EACH_CELL {
        void *p = &p;
        int z = sizeof z;
        A[i][j] = (*(void **)p == p) + z;
        int j2 = j, j3 = j2 + 1;
        B[i][j] = j3;
    }
}

void size_is_captured(int n, int m) {
    int w = 3;
    EACH_ROW {
        typedef char R[w];
        w++;
        EACH_COLUMN {
            A[i][j] = sizeof(R);
            char(*p)[j + 1] = 0;
            B[i][j] = sizeof(__typeof__(*p) *) + w;
        }
    }
}

void bound_would_trap(int n, int m) {
    int d = n ? 2 : zero;
    struct box b = {0, m}, *p = n ? &b : none;
    EACH_ROW
        for (int j = 0; j < m / d; j++)
            A[i][j]++;
    EACH_ROW
        for (int j = 0; j < p->n; j++)
            A[i][j] += 3;
    int s = n ? 1 : 99, h = n ? -1 : huge;
    EACH_ROW
        for (int j = 0; j < m >> s; j++)
            B[i][j]++;
    EACH_ROW
        for (int j = 0; j < h + m; j++)
            B[i][j] += 2;
}

void subscript_would_trap(int n, int m) {
    int d = m ? 2 : zero, h = m ? 1 : huge;
    struct box b = {0, 2}, *p = m ? &b : none;
    EACH_CELL
        A[i / d][j % d + p->n] += j;
    EACH_CELL
        B[i][h * 2 + h * j - j]++;
    EACH_CELL
        if (j > 50)
            A[i][none->n] = huge + huge / zero;
}

void array_would_be_null(int n, int m) {
    unsigned *p = m ? A[0] : 0, **t = m ? &p : 0, (*r)[40] = n > 1 ? B : 0;
    EACH_CELL
        p[i * 40 + j]++;
    EACH_CELL
        t[0][j] += i;
    for (int i = 1; i < n; i++)
        EACH_COLUMN
            r[i][j] += r[i - 1][j];
    EACH_CELL
        if (r)
            A[i][j] += r[0][0];
}

void unset_until_used(int n, int m) {
    int k, w;
    unsigned *p;
    if (m > 1)
        k = 2, w = m, p = B[0];
    EACH_ROW
        for (int j = 1; j < m; j++)
            p[j + k] += i * w;
    EACH_CELL
        if (m > 1)
            A[i][j] += k;
}

void read_later_in_a_size(int n, int m) {
    int j = 1, t = 1;
    EACH_ROW
        for (j = 1; j <= m; j++) {
            t = j + i;
            A[i][j]++;
        }
    K += sizeof(char[t]);
    switch (n)
    case 7:
        K += j;
}

void read_later_in_a_loop(int n, int m) {
    int j = 0, t = 0, r = 0;
    do {
        K += t;
        if (r)
            continue;
        EACH_ROW
            for (j = 0; j < m; j++) {
                t = A[i][j] & 3;
                B[i][j] += t;
            }
    } while (K += j, r++ < 1);
}

void sometimes_overwritten(int n, int m) {
    int t = 0;
    EACH_CELL {
        t = A[i][j] & 7;
        B[i][j] += t;
    }
    n > 7 && (t = 1);
    for (int k = 0; k < m - 9; k++)
        t = k;
    K += t;
}

void wrappers_and_switches(int n, int m) {
    EACH_CELL {
        do {
            if (j == 2)
                break;
            if (j == 3)
                continue;
            A[i][j]++;
        } while (0);
        switch (j) {
        case 1:
            do {
                continue;
            } while (0);
        case 2:
            break;
        case 4:
            continue;
        default:
            B[i][j]++;
        }
        B[i][j] *= 3;
    }
}

void breaks_that_look_like_bounds(int n, int m) {
    int j = 0;
    EACH_ROW {
        for (j = 0;; j++) {
            A[i][j]++;
            if (j >= m)
                break;
            B[i][j]++;
        }
        K += j;
    }
    EACH_ROW
        for (j = 0; j < m; j++) {
            if (j == i)
                break;
            A[i][j] += 2;
        }
    K += j;
    EACH_ROW
        for (j = 0; j < m; j++) {
            if (j < i - 3)
                break;
            B[i][j] += 2;
        }
    EACH_ROW {
        j = 0;
        while (1) {
            if (j & 1) {
                j++;
                continue;
            }
            A[i][j]++;
            if (++j >= m)
                break;
        }
    }
}

static void report(void) {
    SHOW(A);
    SHOW(B);
}

void exit_in_the_middle(int n, int m) {
    static int is_set;
    if (!is_set++)
        atexit(report);
    EACH_CELL {
        A[i][j] = 1;
        if (i * j == 200)
            exit(0);
        B[i][j] = 2;
    }
}

int main(void) {
    TRY_ON_ABK(type_defined_in_a_query);
    TRY_ON_ABK(type_defined_in_a_row);
    TRY_ON_ABK(names_hidden_from_helper);
    TRY_ON_ABK(type_hidden_by_variable);
    TRY_ON_ABK(type_hidden_before_nest);
    TRY_ON_ABK(unnamed_types);
    TRY_ON_ABK(initialized_by_itself);
    TRY_ON_ABK(size_is_captured);
    TRY_ON_ABK(bound_would_trap);
    TRY_ON_ABK(subscript_would_trap);
    TRY_ON_ABK(array_would_be_null);
    TRY_ON_ABK(unset_until_used);
    TRY_ON_ABK(read_later_in_a_size);
    TRY_ON_ABK(read_later_in_a_loop);
    TRY_ON_ABK(sometimes_overwritten);
    TRY_ON_ABK(wrappers_and_switches);
    TRY_ON_ABK(breaks_that_look_like_bounds);
    TRY_ON_ABK(exit_in_the_middle);
}
