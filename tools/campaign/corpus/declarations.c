// Old-style functions, attributes, small aggregates, and functions with the names of the library's.
#include "corpus.h"
#pragma clang diagnostic ignored "-Wimplicit-int"
#pragma clang diagnostic ignored "-Wimplicit-function-declaration"
unsigned A[14][40], B[14][40], K;
float X[14][40];

static void note_final(int *p) { K = K * 3 + *p; }

static double sqrt(double x) {
    K++;
    return x + K;
}

static int abs(int x) { return x + 1; }

static float fmaxf(float a, float b) { return a - b; }

static void *memset(void *p, int c, unsigned long z) {
    K += c;
    return p;
}

void cleanup_of_iterators(int n, int m) {
    for (int i __attribute__((cleanup(note_final))) = 0; i < n; i++)
        for (int j __attribute__((cleanup(note_final))) = 0; j < m; j++)
            A[i][j]++;
}

void cleanup_after_nest(int n, int m) {
    int i __attribute__((cleanup(note_final))) = 0, j __attribute__((cleanup(note_final))) = 0,
          t __attribute__((cleanup(note_final))) = 0;
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++) {
            t = A[i][j] & 7;
            B[i][j] += t;
        }
}

void own_library_functions(int n, int m) {
    EACH_CELL
        A[i][j] = sqrt(j);
    EACH_CELL {
        B[i][j] = abs(i - j);
        X[i][j] = fmaxf(X[i][j], j);
    }
    EACH_CELL
        A[i][j] = 0;
    EACH_CELL
        memset(&A[i][j], j, 4);
}

old_style(n, m) short n;
char m;
{
    register i, j;
    auto t;
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++) {
            t = later(j);
            A[i][j] += t;
        }
    return 0;
}

int later(x) { return x * K; }

typedef unsigned big __attribute__((aligned(64)));
typedef unsigned Row[40];
typedef const Row CR;

static void add_rows(int n, int m, Row a[const static 1], CR *b) {
    EACH_CELL {
        big t = b[i][j];
        a[i][j] = t + __alignof__(t) + sizeof b[i];
    }
}

void aligned_typedef(int n, int m) {
    add_rows(n, m, A, B);
    add_rows(n, m, A + 1, A);
}

#pragma pack(push, 1)

struct packed {
    char c;
    unsigned v[40];
    float f;
} PP[14];

#pragma pack(pop)

void packed_by_pragma(int n, int m) {
    EACH_CELL {
        PP[i].v[j] += j + PP[0].v[j];
        PP[i].f += j;
    }
    EACH_CELL
        PP[i].v[j] = A[i][j];
}

struct empty {};

struct headed {
    unsigned a[0];
    unsigned b;
} ZZ[99];
struct empty EM[14];

void empty_types(int n, int m) {
    EACH_CELL {
        EM[i] = EM[0];
        ZZ[j].b += i;
    }
    struct empty *p = EM;
    EACH_CELL {
        p++;
        A[i][j] += sizeof *p;
    }
}

void negative_remainders(int n, int m) {
    EACH_CELL {
        A[i][(j - 7) % 5 + 5] += j;
        B[i][(j - 7) / 3 + 3] = j * i;
        B[(i - 5 >> 1) + 3][(-j & 7) + 20] += i;
    }
}

const int W __attribute__((weak)) = 3;
static const int C5 = 5;
static int never = 4;
static int once = 2;

static void bump(void) { once++; }

void bounds_that_seem_constant(int n, int m) {
    EACH_ROW
        for (int j = 0; j < W; j++)
            A[i][j]++;
    EACH_ROW
        for (int j = 0; j < C5 + never; j++)
            A[i][j] += 2;
    EACH_ROW
        for (int j = 0; j < once; j++)
            A[i][j] += 3;
    bump();
}

static unsigned own_name(void) {
    static const char *p;
    int same = p == __func__;
    p = __func__;
    return same + sizeof __func__;
}

static inline unsigned running_sum(int j) {
    return ({
        static unsigned z;
        z += j;
    });
}

void statics_in_expressions(int n, int m) {
    EACH_CELL
        A[i][j] = own_name() + running_sum(j);
    EACH_CELL
        B[i][j] = ({
            static unsigned q;
            q += i;
        });
}

void plain_char(int n, int m) {
    EACH_CELL {
        char c = 200 + j;
        A[i][j] = c / 3 + (c >> 1) + (c < 0);
        char d[2] = {c, -1};
        B[i][j] = d[1] == 255;
    }
    for (char i = 0; i < n; i++)
        for (char j = m - 1; j != (char)-1; j--)
            A[i][j] += j;
}

void width_of_long(int n, int m) {
    EACH_CELL {
        long t = (long)j * 0x20000001;
        unsigned long u = t - i;
        A[i][j] = u >> 3;
        B[i][j] = (long)-1 < (unsigned)j;
    }
    for (unsigned long i = 0; i < n; i++)
        for (long j = 0; j < m + 0u; j++)
            A[i][j] += i - j > 5;
}

void recurrences(int n, int m) {
    int x = 1, y = 2;
    EACH_CELL {
        int t = x;
        x = y;
        y = t;
        A[i][j] += x;
    }
    K += x;
    unsigned p = 1, q = 0;
    EACH_CELL {
        q += p;
        p += 2;
        B[i][j] = q;
    }
    K += q;
    unsigned g = 1;
    EACH_CELL {
        g *= 3;
        A[i][j] = g;
    }
}

void inexact_inductions(int n, int m) {
    float x = 0;
    EACH_CELL {
        x += 0.1f;
        X[i][j] = x;
    }
    for (double d = 0; d < 1; d += 0.1)
        EACH_COLUMN
            X[(int)(d * 9)][j] += d;
    unsigned char w = 250;
    EACH_CELL
        A[i][j] = w++;
    signed char z = 0;
    EACH_CELL {
        z += 100;
        B[i][z & 15] += z;
    }
}

void bit_field_iterators(int n, int m) {
    struct {
        unsigned i : 4, j : 6;
    } s = {0};

    for (s.i = 0; s.i < n; s.i++)
        for (s.j = 0; s.j < m; s.j++)
            A[s.i][s.j]++;

    struct {
        unsigned k : 3;
        int q : 4;
    } t = {0};

    EACH_CELL {
        A[i][t.k++] += j;
        t.q--;
        B[i][j] = t.q;
    }
    K += t.k;
}

void local_bit_fields(int n, int m) {
    EACH_CELL {
        struct {
            unsigned a : 3;
            int b : 2;
            _Bool c : 1;
        } t = {j, i, j};

        t.a += 5;
        A[i][j] = t.a - 8 > 0;
        B[i][j] = t.b + t.c;

        struct {
            unsigned char lo;
            float f;
        } u;

        u.lo = j * 40;
        u.f = j / 3.;
        X[i][j] = u.f + u.lo;
    }
}

void local_arrays(int n, int m) {
    EACH_CELL {
        unsigned t[2][2] = {{i}, {j, 1}}, *r = t[j & 1];
        A[i][j] = r[0] + r[1];
        unsigned v[3] = {1, 2, 3};
        v[j % 3] = 9;
        B[i][j] = v[1] + *v + sizeof v + (&v)[0][2];
    }
}

void partial_stores(int n, int m) {
    struct q {
        unsigned a, b;
    } s = {1, 2}, z = s;

    EACH_CELL {
        s.a = A[i][j];
        z = s;
        s.b = j;
        B[i][j] = z.b + z.a;
    }
    K += s.b + z.b;

    union {
        unsigned u;
        unsigned char c[4];
    } w = {0};

    EACH_CELL {
        w.c[j & 3] = j;
        A[i][j] = w.u;
    }
}

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(13, 37); \
    SHOW(A); \
    SHOW(B); \
    SHOW(K); \
    SHOW(X); \
    SHOW(PP); \
    SHOW(ZZ)

int main(void) {
    TRY(cleanup_of_iterators);
    TRY(cleanup_after_nest);
    TRY(own_library_functions);
    TRY(old_style);
    TRY(aligned_typedef);
    TRY(packed_by_pragma);
    TRY(empty_types);
    TRY(negative_remainders);
    TRY(bounds_that_seem_constant);
    TRY(statics_in_expressions);
    TRY(plain_char);
    TRY(width_of_long);
    TRY(recurrences);
    TRY(inexact_inductions);
    TRY(bit_field_iterators);
    TRY(local_bit_fields);
    TRY(local_arrays);
    TRY(partial_stores);
}
