// Declarations that the restructuring clauses move, split, flatten or drop.
#include "corpus.h"
#include <stddef.h>
#include <string.h>
unsigned A[14][40], B[14][40], K;

static int tick(void) { return ++K; }

static void note_final(int *p) { K = K * 3 + *p; }

struct P {
    int x, y;
};

void elided_braces(int n, int m) {
    int t[3][2] = {1, 2, {3}, 4}, u[][3] = {[1] = {7}, 8, [0][2] = 5, 6};
    struct P p[2][2] = {1, 2, 3, [1][0].y = 9, 10};
    EACH_CELL
        A[i][j] += t[i % 3][j & 1] + u[i % 3][j % 3] + p[i & 1][j & 1].x + p[j & 1][i & 1].y + sizeof u;
}

void overridden_initializers(int n, int m) {
    int t[2][3] = {[0][1] = 4, [0] = {1}, [1][0 ... 2] = 3, [1][1] = 2},
        r[3][2] = {[0 ... 2] = {4, 5}, [1][1] = tick()};
    char s[3][4] = {"abcd", {"x"}, [2][1] = 'q', [1][3] = 'z'};
    EACH_CELL
        A[i][j] += t[i & 1][j % 3] * 5 + s[i % 3][j & 3] + r[i % 3][j & 1];
}

void wide_strings(int n, int m) {
    __WCHAR_TYPE__ w[2][3] = {L"ab", L"\xffff"};
    unsigned char e[2][5] = {"\0011", "a"
                                      "\x7f"
                                      "f"};
    char u[2][4] = {u8"\u00e9", "\377"};
    EACH_CELL
        A[i][j] += w[i & 1][j % 3] + e[i & 1][j % 5] * 3 + u[i & 1][j & 3];
}

void rows_as_objects(int n, int m) {
    unsigned t[4][6] = {{0}}, v[2][3][4] = {{{1}}};
    EACH_CELL {
        t[i & 3][j % 6] += j;
        v[i & 1][j % 3][j & 3] += i;
    }
    memcpy(t[1], t[2], sizeof t[0]);
    K += sizeof t[0] + sizeof *t + sizeof v[0][0] + (&t[2] - &t[0]) + **(t + 1) + (*(t + 2))[1] + (char *)(&t + 1) -
         (char *)t;
    K += 2 [t][1] + *v[1][1] + _Generic(t, unsigned(*)[6]: 1, default: 2) + (v[1] - v[0]) + sizeof(__typeof__(v[0]));
    SHOW(t);
    SHOW(v);
}

void subscripts_that_wrap(int n, int m) {
    unsigned t[5][300] = {{0}};
    EACH_CELL {
        unsigned char r = i % 5;
        signed char c = j;
        t[r][c]++;
        t[(_Bool)j][i ? 1 : 2] += 2;
        t[i & 3][1u] += t[1ull][j];
        t[r++ % 4][c++]++;
        K += r + c;
    }
    SHOW(t);
}

void sized_dimensions(int n, int m) {
    int w = m + 1;
    unsigned t[n + 1][w++], s[3][tick() % 3 + 2];
    memset(t, 0, sizeof t);
    memset(s, 0, sizeof s);
    w += 3;
    EACH_CELL {
        t[i][j] = i * w + j;
        s[i & 1][j & 1] += j;
    }
    show_bytes(t, sizeof t);
    show_bytes(s, sizeof s);
}

void declaration_skipped_by_jump(int n, int m) {
    int r = 0;
    K++;
again:;
    int t = 5, v[2] = {1, 2};
    struct P p = {r, 1};
    t += r;
    v[0] += t;
    p.y += t;
    EACH_CELL
        A[i][j] += t + v[0] + p.y;
    if (r++ < 2)
        goto again;
}

void keeps_value_between_rounds(int n, int m) {
    int t, once = 0, *p = 0, c;
    unsigned s = 0;
    EACH_ROW {
        if (!once++)
            t = 3;
        t += i;
        s += t;
    }
    {
        c = 4;
        p = &c;
    }
    K += s + *p;
}

void initializer_reads_what_changes(int n, int m) {
    int a = n, b = K, c = A[0][0], d = tick(), e = m;
    n++;
    K += 2;
    A[0][0]++;
    {
        int m = 77;
        if (n > 2) {
            B[0][0] += a + b + c + e + m;
        }
    }
    if (m > 3)
        B[0][1] += d;
}

void outer_name_used_first(int n, int m) {
    int x = 3;
    typedef int T;
    {
        K += x + sizeof(T);
        int x = 9;
        K += x;
        char T = 2;
        K += sizeof(T) + x;

        enum { n = 2 };

        EACH_CELL
            A[i][j] += x;
    }
}

void unused_with_effects(int n, int m) {
    int a = tick(), b[tick() % 3 + 1], c __attribute__((cleanup(note_final))) = 4, d[2] = {tick()},
        (*e)[tick() % 2 + 1];
    typedef int T[tick() % 2 + 1];
    __typeof__(int[tick() % 2 + 1]) f;

    struct own {
        int z;
    } g;

    enum { Q = 7 } h;
    struct own used = {Q};
    int only_set;
    only_set = tick();
    int only_sized[5];
    K += sizeof only_sized + used.z;
    int lead = 1, follows = lead + 1;
    (void)follows;
    int w = ({
        if (n == 3)
            return;
        1;
    });
    EACH_CELL
        A[i][j]++;
}

void shared_specifiers(int n, int m) {
    struct {
        int v;
    } a = {1}, b = a, *c = &b;

    enum { R, S } e = S, f = R;

    __typeof__(int[tick() % 2 + 1]) x, y;
    int __attribute__((aligned(32))) g = 1, h = 2;
    int k __attribute__((mode(QI))) = 300, l = 300;
    __typeof__(n) n2 = 1, o = 2;
    {
        __typeof__(m) *m = &o, z = 5;
        K += *m + sizeof z;
    }
    static int s = 1, *ps = &s;
    a = *c;
    ++*ps;
    EACH_CELL
        A[i][j] += a.v + e + f + sizeof x + sizeof y + __alignof__(h) + k + l + s + g + n2;
}

void constant_members(int n, int m) {
    K++;
    const int c = n;

    struct {
        const int v;
    } s = {m};

    int *const p = &n;
    const struct P q = {1, 2};
    typedef const int CI;
    CI d = 4;
    __typeof__(c) e = 6;
    char t[] = "abc";
    int b = {3};
    __auto_type z = 1.5;
    register int r = 2;
    _Atomic int at = 3;
    volatile int vo = 1;
    EACH_CELL
        A[i][j] += c + s.v + *p + q.y + d + e + t[1] + b + z * 2 + r + at + vo;
}

void other_spellings(int n, int m) {
    long unsigned int a = -1;
    long long int b = -1;
    signed c = -1;
    char signed d = -1;
    short unsigned e = -1;
    char f = -1;
    long g = 1;
    double long h = 1;
    float _Complex z = 1;
    unsigned const long volatile long q = 3;

    struct {
        int v : 3;
        unsigned w : 3;
        signed char y : 2;
    } s = {-1, 7, -1};

    int u8 = 1, s32 = 2;
    EACH_CELL
        A[i][j] += _Generic(a, unsigned long: 1, unsigned long long: 2) + _Generic(b, long: 4, long long: 8) +
                   _Generic(f, char: 16, signed char: 32) + _Generic(&g, long *: 64, long long *: 128) + c + d + e +
                   sizeof h + sizeof z + q + s.v + s.w + s.y + (unsigned char)j * u8 + (int)s32;
}

void loop_forms(int n, int m) {
    int i = 0;
    for (int i = 0, n = 3; i < n; i++) {
        int i = 7, n = 1;
        if (K & 1) {
            K++;
            continue;
        }
        K += i + n;
    }
    while (i < n) {
        if (i++ & 1)
            continue;
        A[0][i]++;
        i++;
    }
    i = 0;
    while (i < n) {
        int m = 2;
        if (A[0][i] & 1) {
            A[0][i]++;
            continue;
        }
        i += m;
    }
    i = 0;
    do {
        if (i == 2)
            continue;
        K += i;
    } while (tick(), i++ < n);
    for (i = 0; tick() % 7 && i < n; i++)
        switch (i) {
        case 1:
            continue;
        case 2:
            break;
        default:
            K += 3;
        }
    for (i = 0; ({
                    static int s;
                    s++ < 100 * n;
                }) &&
                i < 3;
         i++)
        K++;
    for (i = 0; i < n; i++) {
        int c __attribute__((cleanup(note_final))) = i;
        if (i == 1)
            continue;
        c = i * 2;
    }
    for (i = 0; i < n; K += i, i++) {
        int c __attribute__((cleanup(note_final))) = i;
    }
    i = 0;
    while (i < n) {
        int c __attribute__((cleanup(note_final))) = 1;
        K += c;
        K *= 2, i++;
    }
}

int main(void) {
    TRY_ON_ABK(elided_braces);
    TRY_ON_ABK(overridden_initializers);
    TRY_ON_ABK(wide_strings);
    TRY_ON_ABK(rows_as_objects);
    TRY_ON_ABK(subscripts_that_wrap);
    TRY_ON_ABK(sized_dimensions);
    TRY_ON_ABK(declaration_skipped_by_jump);
    TRY_ON_ABK(keeps_value_between_rounds);
    TRY_ON_ABK(initializer_reads_what_changes);
    TRY_ON_ABK(outer_name_used_first);
    TRY_ON_ABK(unused_with_effects);
    TRY_ON_ABK(shared_specifiers);
    TRY_ON_ABK(constant_members);
    TRY_ON_ABK(other_spellings);
    TRY_ON_ABK(loop_forms);
}
