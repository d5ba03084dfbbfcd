// Neighbouring loops, and what stands between them or needs them to stay where they are.
#include "corpus.h"
unsigned a[40], b[40], c[40], K, hidden = 9, *kept;

struct tag {
    char c;
};

enum { SIZE = 1 };

typedef char type;

static void note_final(unsigned *p) { K = K * 3 + *p; }

static unsigned sum(unsigned *p) { return p[0] + p[1]; }

void plain_variable(int n, int m) {
    EACH_ROW
        a[i]++;
    unsigned hidden = 0;
    EACH_ROW
        hidden += b[i]++;
    K += hidden;
}

void variable_from_memory(int n, int m) {
    EACH_ROW
        a[i]++;
    unsigned hidden = c[0], other = hidden + 1;
    EACH_ROW
        b[i] += other;
    K += hidden;
}

void constant_from_memory(int n, int m) {
    EACH_ROW
        a[i]++;
    const unsigned hidden = *kept;
    EACH_ROW
        b[i]++;
    K += hidden;
}

void outer_name_is_used_first(int n, int m) {
    EACH_ROW
        a[i] += hidden;
    unsigned hidden = 2;
    EACH_ROW
        b[i] += hidden;
    K += hidden;
}

void static_variable(int n, int m) {
    EACH_ROW
        a[i]++;
    static unsigned hidden = 3;
    EACH_ROW
        b[i] += hidden;
    K += hidden++;
}

void types(int n, int m) {
    EACH_ROW
        a[i]++;
    typedef long type;
    EACH_ROW
        b[i]++;

    struct tag {
        int v[3];
    };

    EACH_ROW
        c[i]++;

    enum { SIZE = 5 };

    EACH_ROW
        a[i]++;
    K += sizeof(type) + sizeof(struct tag) + SIZE;
}

void type_in_expression(int n, int m) {
    EACH_ROW
        a[i]++;
    K += sizeof(enum {SIZE = 6});
    EACH_ROW
        b[i]++;
    K += SIZE;
}

void address_is_kept(int n, int m) {
    unsigned *p;
    EACH_ROW
        a[i]++;
    unsigned own[2] = {1, 2};
    p = own;
    EACH_ROW
        b[i]++;
    K += sum(p);
}

void literal_is_kept(int n, int m) {
    unsigned *p;
    {
        EACH_ROW
            a[i]++;
        p = (unsigned[]){n, m};
        EACH_ROW
            b[i]++;
        K += sum(p);
    }
}

void cleanup_comes_last(int n, int m) {
    EACH_ROW
        a[i]++;
    unsigned own __attribute__((cleanup(note_final))) = 4;
    EACH_ROW
        b[i]++;
    K *= 5;
}

void sized_array(int n, int m) {
    EACH_ROW
        a[i]++;
    unsigned own[n + 1];
    EACH_ROW
        own[i] = a[i];
    K += n ? own[0] : 0;
}

void inside_a_loop(int n, int m) {
    EACH_COLUMN {
        EACH_ROW
            a[i] += j;
        unsigned hidden = j;
        EACH_ROW
            hidden += b[i]++;
        K += hidden;
    }
}

void inside_a_switch(int n, int m) {
    switch (m) {
    case 9:
        EACH_ROW
            a[i]++;
    case 3:
        EACH_ROW
            b[i]++;
        break;
    default:
        EACH_ROW
            c[i]++;
        EACH_ROW
            a[i] += 2;
    }
}

void label_between(int n, int m) {
    int again = 1;
    EACH_ROW
        a[i]++;
middle:
    K++;
    EACH_ROW
        b[i]++;
    if (again--)
        goto middle;
}

void exit_between(int n, int m) {
    EACH_COLUMN {
        EACH_ROW
            a[i]++;
        if (j == 2)
            continue;
        EACH_ROW
            b[i]++;
        if (j == 5)
            break;
        EACH_ROW
            c[i]++;
        if (j == 4 && n > 8)
            return;
        EACH_ROW
            a[i]++;
    }
}

void inside_an_expression(int n, int m) {
    K += ({
        EACH_ROW
            a[i]++;
        unsigned hidden = 1;
        EACH_ROW
            hidden += b[i]++;
        hidden;
    });
}

void iterator_declared_between(int n, int m) {
    int i;
    for (i = 0; i < n; i++)
        a[i]++;
    int j;
    for (j = 0; j < m; j++)
        b[j]++;
    int k = 1;
    while (k < n)
        c[k++]++;
    K += i + j + k;
}

void bound_declared_between(int n, int m) {
    EACH_ROW
        a[i]++;
    int end = m / 2, *unused;
    for (int i = 0; i < end; i++)
        b[i] += a[i];
    register int half = end / 2;
    for (int i = 0; i < half; i++)
        c[i]++;
    K += half;
}

void external_between(int n, int m) {
    unsigned K = 1;
    {
        EACH_ROW
            a[i] += K;
        extern unsigned K;
        EACH_ROW
            b[i]++;
        K++;
    }
    b[0] += K;
}

void loops_in_arms(int n, int m) {
    if (m & 1)
        EACH_ROW
            a[i]++;
    else
        EACH_ROW
            b[i]++;
    EACH_ROW
        c[i]++;
    if (n) {
        EACH_ROW
            a[i] += c[i];
    }
    EACH_ROW
        b[i] += a[i];
    do
        EACH_ROW
            c[i]++;
    while (0);
}

void unused_after_all(int n, int m) {
    unsigned spare = 1;
    for (int i = 0; i < n + 0 * spare; i++)
        a[i]++;
    unsigned hidden = 4;
    EACH_ROW
        b[i]++;
    K += hidden;
}

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(13, 37); \
    SHOW(a); \
    SHOW(b); \
    SHOW(c); \
    SHOW(K)

int main(void) {
    kept = a;
    TRY(plain_variable);
    TRY(variable_from_memory);
    TRY(constant_from_memory);
    TRY(outer_name_is_used_first);
    TRY(static_variable);
    TRY(types);
    TRY(type_in_expression);
    TRY(address_is_kept);
    TRY(literal_is_kept);
    TRY(cleanup_comes_last);
    TRY(sized_array);
    TRY(inside_a_loop);
    TRY(inside_a_switch);
    TRY(label_between);
    TRY(exit_between);
    TRY(inside_an_expression);
    TRY(iterator_declared_between);
    TRY(bound_declared_between);
    TRY(external_between);
    TRY(loops_in_arms);
    TRY(unused_after_all);
}
