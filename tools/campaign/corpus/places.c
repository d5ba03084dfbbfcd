// Loops in the places where a statement can stand, and the code around them that must still fit.
#include "corpus.h"
unsigned A[14][40], B[14][40], K;

static unsigned tick(void) { return ++K; }

static void note_final(unsigned *p) { K = K * 3 + *p; }

void under_labels(int n, int m) {
    int r = 0;
first:
second:
    EACH_CELL
        A[i][j] += r;
    switch (r++) {
    case 0:
        EACH_CELL
            B[i][j]++;
        goto first;
    case 1:
    case 2:
        EACH_ROW
            B[i][0] *= 3;
    default:
        EACH_ROW
            B[i][1] += r;
    }
    if (r < 3)
        goto second;
}

void as_arms(int n, int m) {
    if (n & 1)
        EACH_ROW
            if (i & 1)
                A[i][0]++;
            else
                A[i][1]++;
    else
        EACH_ROW
            B[i][0]++;
    if (m)
        if (n)
            EACH_ROW {
                if (i)
                    K++;
            }
        else
            K += 2;
    else
        K += 3;
}

void body_of_do(int n, int m) {
    int r = 0;
    do
        EACH_CELL
            A[i][j] += r;
    while (++r < 2);
    do
        K += r * 7, r--;
    while (r);
    switch (m)
        EACH_ROW
            K++;
}

unsigned leaves(int n, int m) {
    EACH_ROW {
        EACH_COLUMN
            A[i][j]++;
        if (A[i][0] % 5 == 0)
            return i * 7 + i * 7 * m;
        EACH_COLUMN
            B[i][j] += A[i][j];
        if (B[i][0] % 3 == 0)
            continue;
        EACH_COLUMN
            A[i][j] ^= 1;
    }
    return 0;
}

void result_is_kept(int n, int m) { K += leaves(n, m); }

void in_operands(int n, int m) {
    unsigned v[2] = {({
                         unsigned s = 0;
                         EACH_CELL
                             s += A[i][j];
                         s;
                     }),
                     sizeof(({
                         EACH_ROW
                             tick();
                         'a';
                     }))};
    K += n && ({
             EACH_ROW
                 B[i][0]++;
             v[0] * 3;
         });
    while (({
        EACH_ROW
            B[i][1]++;
        --m > 35;
    }))
        K += v[1];
}

void continue_in_operand(int n, int m) {
    EACH_ROW {
        B[i][39] = ({
            EACH_COLUMN
                A[i][j]++;
            if (i & 1)
                continue;
            EACH_COLUMN
                B[i][j]++;
            i * 5;
        });
    }
}

void wrapper_with_exits(int n, int m) {
    do {
        EACH_ROW
            A[i][0]++;
        if (m == 9)
            break;
        EACH_ROW
            A[i][1]++;
        if (m == 1)
            continue;
        EACH_ROW
            A[i][2]++;
    } while (0);
}

void jump_past_declaration(int n, int m) {
    if (m == 9)
        goto after;
    unsigned t = 3, u = tick();
    EACH_CELL
        A[i][j] += t + u;
after:
    t = 5;
    EACH_CELL
        B[i][j] += t * 9;
}

void jump_over_statement(int n, int m) {
    unsigned t = n * 7 + 1;
    if (m & 1)
        goto late;
    t = m * 3 + n * m;
    K += m * 3 + n * m;
late:
    K += m * 3 + n * m + t;
}

void jump_into_block(int n, int m) {
    unsigned t = 1;
    if (m == 9)
        goto inside;
    {
        K += n * m + 1;
        t = n * m + 1;
    inside:
        K += (n * m + 1) * t;
        EACH_ROW
            A[i][0] += n * m + 1;
    }
}

void case_in_block(int n, int m) {
    switch (m) {
    case 3: {
        K += n * 5 / 3;
    case 9:
        K += n * 5 / 3;
        EACH_ROW
            A[i][0]++;
    }
        if (n) {
        case 1:
            K *= 3;
            K += n * 5 / 3;
        }
    }
}

void before_sized_array(int n, int m) {
    if (m == 9)
        goto end;
    EACH_CELL
        A[i][j]++;
    {
        unsigned v[m + 1];
        EACH_COLUMN
            v[j] = j;
        EACH_CELL {
            if (j == 2)
                continue;
            B[i][j] += v[j];
        }
    }
end:
    K++;
}

void declaration_in_header(int n, int m) {
    for (unsigned t = tick() * 3, u = t * 3 + 1, i = 0; i < n; i++, t += u)
        K += t;
    for (struct { int k; } s = {0}; s.k < m; s.k++)
        K += s.k * 5;
    for (__auto_type x = n * 1.5; x > 0; x--)
        K++;
}

void initialized_in_turn(int n, int m) {
    unsigned a = n * m + 1, b = a * 7 + n * m, c[2] = {b / 3, a * 7}, *p = &a, d = ++*p + n * m;
    K += a * 7 + b + c[0] + c[1] + d;
    static unsigned s = 3 * 7;
    K += s++;
}

void cleanup_and_value(int n, int m) {
    A[0][39] = ({
        unsigned c __attribute__((cleanup(note_final))) = n * 3;
        EACH_ROW
            c += i * 5;
        c * 7;
    });
}

void iterators_outlive(int n, int m) {
    int i, j = -1, k = 0;
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++)
            A[i][j]++;
    for (; k < j; k++)
        B[0][k]++;
    for (i = 0; i < k; i++)
        B[1][i]++;
    for (k = 0; k < i; k++)
        B[2][k]++;
    K += i + j + k;
}

void same_iterator_twice(int n, int m) {
    int i;
    for (i = 0; i < n; i++)
        A[i][0]++;
    K += i;
    for (i = 2; i < m; i += 2)
        B[0][i]++;
    K += i;
    for (i = m; i > 0; i--)
        B[1][i]++;
    i++;
    while (i < n)
        B[2][i++]++;
    K += i;
}

void mixed_iterators(int n, int m) {
    for (unsigned char i = 0; i < n; i++)
        A[i][0] += i - 1 > 0;
    for (long i = -2; i < m; i++)
        B[0][i + 2] += i;
    for (unsigned i = 0; i < m; i++)
        B[1][i] += i - 1 > 3;
    for (unsigned *p = B[2]; p < B[2] + m; p++)
        ++*p;
}

void calls_between(int n, int m) {
    EACH_ROW
        A[i][0] += K;
    tick();
    EACH_ROW
        A[i][1] += K;
    SHOW(A);
    EACH_ROW
        A[i][2]++;
    n /= 2;
    EACH_ROW
        A[i][3]++;
}

int main(void) {
    TRY_ON_ABK(under_labels);
    TRY_ON_ABK(as_arms);
    TRY_ON_ABK(body_of_do);
    TRY_ON_ABK(result_is_kept);
    TRY_ON_ABK(in_operands);
    TRY_ON_ABK(continue_in_operand);
    TRY_ON_ABK(wrapper_with_exits);
    TRY_ON_ABK(jump_past_declaration);
    TRY_ON_ABK(jump_over_statement);
    TRY_ON_ABK(jump_into_block);
    TRY_ON_ABK(case_in_block);
    TRY_ON_ABK(before_sized_array);
    TRY_ON_ABK(declaration_in_header);
    TRY_ON_ABK(initialized_in_turn);
    TRY_ON_ABK(cleanup_and_value);
    TRY_ON_ABK(iterators_outlive);
    TRY_ON_ABK(same_iterator_twice);
    TRY_ON_ABK(mixed_iterators);
    TRY_ON_ABK(calls_between);
}
