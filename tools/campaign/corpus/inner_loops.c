// Inner loops that depend on the outer body, which an earlier clause may have copied or inlined.
#include "corpus.h"
#include <setjmp.h>

unsigned A[14][14], B[14][14], K, LOG[999], noted;

static void note(unsigned v) { LOG[noted++ % 999] = v; }

static void note_final(int *p) { note(*p); }

#define UPDATE A[i][j] = A[i][j] * 3 + B[i][j] + 1

static unsigned jumps_in(int m, int i) {
    int j = 0;
    if (i & 1)
        goto in;
    for (; j < m; j++) {
        K++;
    in:
        UPDATE;
    }
    return j;
}

static unsigned jumps_out(int m, int i) {
    EACH_COLUMN {
        if (j == i)
            goto out;
        UPDATE;
    }
    K++;
out:
    return K;
}

static unsigned has_static(int m, int i) {
    static int z;
    EACH_COLUMN {
        A[i][j] += z;
    }
    return z++;
}

static unsigned takes_address(int m, int i) {
    int t = 0, *p = &t;
    EACH_COLUMN {
        *p += j;
        A[i][j] = t * 5;
    }
    return t;
}

static unsigned has_sized_array(int m, int i) {
    int v[m + 1];
    EACH_COLUMN
        v[j] = j * i;
    EACH_COLUMN
        A[i][j] += v[m - 1 - j];
    return sizeof v;
}

static void copy_row(unsigned *restrict a, const unsigned *restrict b, int m) {
    EACH_COLUMN
        a[j] = b[j] + 1;
}

void callee_jumps_in(int n, int m) {
    EACH_ROW
        B[i][0] = jumps_in(m, i);
}

void callee_jumps_out(int n, int m) {
    EACH_ROW
        B[i][0] = jumps_out(m, i) + 0;
}

void callee_has_locals(int n, int m) {
    EACH_ROW
        B[i][0] = has_static(m, i);
    EACH_ROW
        B[i][1] = takes_address(m, i);
    EACH_ROW
        B[i][2] = has_sized_array(m, i);
}

void callee_has_restrict(int n, int m) {
    EACH_ROW {
        copy_row(A[i + 1], A[i], m);
        copy_row(A[i], B[i], m);
    }
}

void sum_by_pointer(int n, int m) {
    EACH_ROW {
        int t = 0, *p = &t;
        EACH_COLUMN {
            *p += j;
            A[i][j] = t * m + i * m;
        }
        B[i][0] = t;
    }
}

void bound_by_pointer(int n, int m) {
    EACH_ROW {
        int t = m, *p = &t;
        for (int j = 0; j < t; j++) {
            UPDATE;
            if (j == 3)
                *p -= 2;
        }
    }
}

void sometimes_set(int n, int m) {
    EACH_ROW {
        int t;
        if (i & 1)
            t = i;
        EACH_COLUMN
            if (i & 1)
                A[i][j] = t * m + t / (i | 1);
    }
}

void start_set_earlier(int n, int m) {
    EACH_ROW {
        int j = 3;
        j -= i & 1;
        for (; j < m; j++)
            UPDATE;
        int k = 0;
        for (; k < 4; k++)
            B[i][k] += j;
    }
}

void pointers_made_in_body(int n, int m) {
    EACH_ROW {
        unsigned *p = A[i], *q = p;
        EACH_COLUMN {
            p[j] += q[j + 1];
        }
        q = B[i];
        EACH_COLUMN
            q[j] = p[j] + q[j + 1];
    }
}

void copy_of_restrict(int n, int m) {
    EACH_ROW {
        unsigned *restrict p = A[i];
        unsigned *q = p + 1;
        EACH_COLUMN {
            q[j] = p[j] + 1;
        }
    }
}

void computed_exit(int n, int m) {
    EACH_ROW {
        void *t = i & 1 ? &&a : &&b;
        EACH_COLUMN {
            UPDATE;
            if (j == 4)
                goto *t;
        }
    a:
        K++;
    b:
        K *= 3;
    }
}

void case_inside_loop(int n, int m) {
    EACH_ROW {
        int j = 0;
        switch (i % 3) {
        case 0:
            for (j = 1; j < m; j++) {
                K++;
            case 1:
                UPDATE;
            }
            break;
        case 2:
            EACH_COLUMN
                UPDATE;
        }
    }
}

void cleanup_in_outer(int n, int m) {
    EACH_ROW {
        int c __attribute__((cleanup(note_final))) = i;
        EACH_COLUMN {
            c += j;
            UPDATE;
        }
    }
}

void jump_back_out(int n, int m) {
    EACH_ROW {
        int k = 0;
    again:
        EACH_COLUMN {
            UPDATE;
            if (j == 2 && k++ < 2)
                goto again;
        }
    }
}

void jump_back_within(int n, int m) {
    EACH_ROW {
        EACH_COLUMN {
            int r = 0;
        back:
            UPDATE;
            if (r++ < j % 3)
                goto back;
        }
    }
}

void bound_reassigned(int n, int m) {
    EACH_ROW {
        int w = 4;
        for (int j = 0; j < w; j++) {
            UPDATE;
        }
        w = i;
        for (int j = 0; j < w; j++)
            B[i][j]++;
    }
}

void constant_locals(int n, int m) {
    EACH_ROW {
        const int w = i % 3 + 1;
        static const int z = 3;
        for (int j = 0; j < w * z; j += w)
            UPDATE;
    }
}

void sized_by_row(int n, int m) {
    EACH_ROW {
        int v[i + 1];
        for (int j = 0; j <= i; j++)
            v[j] = j;
        EACH_COLUMN
            A[i][j] += v[j % (i + 1)] + sizeof v;
    }
}

void static_history(int n, int m) {
    EACH_ROW {
        static unsigned h[14];
        EACH_COLUMN {
            h[j] += i;
            A[i][j] = h[j] + h[0];
        }
    }
}

void volatile_local(int n, int m) {
    EACH_ROW {
        volatile int v = i;
        EACH_COLUMN {
            A[i][j] = v * m;
            v++;
        }
    }
}

void guarded_division(int n, int m) {
    EACH_ROW {
        int d = i - 2;
        EACH_COLUMN {
            if (d)
                A[i][j] += 100 / d;
            if (d > 0)
                B[i][j] += j % d;
        }
    }
}

void guarded_pointer(int n, int m) {
    EACH_ROW {
        unsigned *p = i & 1 ? A[i] : 0;
        EACH_COLUMN {
            if (p)
                B[i][j] += *p;
        }
        for (int j = 0; j < (p ? m : 0); j++)
            B[j][i] += p[3];
    }
}

static jmp_buf escape;

static void jump_at_4(int j) {
    if (j == 4)
        longjmp(escape, 1);
}

void set_jump(int n, int m) {
    EACH_ROW {
        volatile int c = 0;
        if (!setjmp(escape))
            EACH_COLUMN {
                c++;
                K += j;
                jump_at_4(j);
                UPDATE;
            }
        B[i][0] = c;
    }
}

void live_after_break(int n, int m) {
    int j = 0, t = 7;
    EACH_ROW {
        for (j = i; j < m; j++) {
            t = j;
            UPDATE;
        }
        if (i == 2)
            break;
    }
    K += j + t;
}

void read_by_next_row(int n, int m) {
    int j = 5;
    EACH_ROW {
        B[i][1] = j;
        for (j = 0; j < i && j < m; j++)
            UPDATE;
    }
}

void read_after_jump_back(int n, int m) {
    int j = 0, r = 0;
top:
    EACH_ROW {
        K += j;
        for (j = 0; j < m; j++)
            UPDATE;
    }
    if (r++ < 1)
        goto top;
}

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(10, 11); \
    SHOW(A); \
    SHOW(B); \
    SHOW(K); \
    SHOW(LOG)

int main(void) {
    TRY(callee_jumps_in);
    TRY(callee_jumps_out);
    TRY(callee_has_locals);
    TRY(callee_has_restrict);
    TRY(sum_by_pointer);
    TRY(bound_by_pointer);
    TRY(sometimes_set);
    TRY(start_set_earlier);
    TRY(pointers_made_in_body);
    TRY(copy_of_restrict);
    TRY(computed_exit);
    TRY(case_inside_loop);
    TRY(cleanup_in_outer);
    TRY(jump_back_out);
    TRY(jump_back_within);
    TRY(bound_reassigned);
    TRY(constant_locals);
    TRY(sized_by_row);
    TRY(static_history);
    TRY(volatile_local);
    TRY(guarded_division);
    TRY(guarded_pointer);
    TRY(set_jump);
    TRY(live_after_break);
    TRY(read_by_next_row);
    TRY(read_after_jump_back);
}
