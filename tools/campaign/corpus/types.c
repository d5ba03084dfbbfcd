// Unions, bit-fields, vectors, enumerations and other types that share or narrow their storage.
#include "corpus.h"
#include <stdlib.h>
#include <string.h>
#include <limits.h>
#include <math.h>

typedef int v4 __attribute__((vector_size(16)));
typedef unsigned __attribute__((may_alias, aligned(1))) loose_word;

union U {
    unsigned u[24];
    unsigned short h[48];
    unsigned char b[96];
    float f[24];
} U;

struct S {
    int n;
    unsigned a : 3;
    int b : 5;
    unsigned long c : 40;

    struct {
        short x, y;
    };

    union {
        int p;
        unsigned char q[4];
    };
} S[12];

struct Flexible {
    int n;
    unsigned d[];
};

enum E { E0, E1, E2 = 7 } EE[12];

unsigned A[12][12], B[12][12];
v4 V[12];
unsigned char C[200];
signed char G[200];
float X[12][12];
double Y[12][12];

void union_views(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            U.u[j] += U.h[i + j] + 1;
            U.b[j * 3] ^= i;
        }
}

void bit_fields(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            S[j].a += i;
            S[j].b = S[j].a - 5;
            S[j].c = (S[j].c << 9) + j + 1;
            A[i][j] = (S[j].a - 9) / 2 + (S[j].c >> 30) + (S[j].a = j + 7);
        }
}

void anonymous_members(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            S[i].q[j & 3] += j;
            S[j].x = S[i].p;
            S[j].y += S[i].x;
        }
}

void vector_lanes(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            V[j] += i;
            V[i][j & 3] ^= V[j][0];
            A[i][j] = (V[j] > V[i])[1];
        }
}

void unaligned_words(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            *(loose_word *)(C + i * 13 + j * 2) += 0x01020304u * j;
        }
}

void flexible_array(int n, int m) {
    struct Flexible *p = calloc(1, sizeof *p + 4 * 150);
    p->n = m;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < p->n; j++) {
            p->d[i * p->n + j] = p->d[j] + i + 1;
        }
    show_bytes(p, 604);
    free(p);
}

void enum_iterator(int n, int m) {
    for (enum E e = E0; e < n; e++)
        for (int j = m; j-- > 0;) {
            EE[j] = e - 1 > 3 ? E2 : e;
            A[e][j] = EE[j] - 8 < 0;
        }
}

void narrow_bytes(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            G[i * 12 + j] = (signed char)(C[j] * 7) >> 2;
            C[i * 12 + j] = G[j] / 3 + (C[j] << 5) % 7;
            G[j] >>= 1;
            C[j] /= -1 + 0 * j - 2;
        }
}

void float_iterator(int n, int m) {
    for (float x = 0; x < n; x += 1.5f)
        for (int j = 0; j < m; j++) {
            X[(int)x][j] += x * 0.1f;
        }
}

void float_bounds(int n, int m) {
    for (int i = 0; i < n - 0.5; i++)
        for (int j = 0; j < m * 0.7f; j++) {
            Y[i][j] = Y[i][j] * 0.3 + j;
            A[i][j] += 0.7 * j;
            B[i][j] %= 100;
            B[i][j] *= 1.5;
        }
}

void struct_swap(int n, int m) {
    struct S t = {0};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            t = S[j];
            S[j] = S[i];
            S[i] = t;
            S[i].n++;
        }
    A[0][0] = t.n;
}

void zeros_and_nans(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            X[i][j] = j % 3 == 0 ? -0.0f : j % 3 == 1 ? 0.0f : NAN;
            float v = X[i][j];
            Y[i][j] = v > 0 ? v : 0;
            Y[j][i] = 0 - v;
            X[i][j] = v == v ? -v + 0 : 1;
            if (Y[i][j] != Y[i][j])
                Y[i][j] = 2;
            if (Y[j][i] != Y[j][i])
                Y[j][i] = 3;
        }
}

void wrapping_iterators(int n, int m) {
    for (unsigned char i = 250; i != (unsigned char)(250 + n); i++)
        for (signed char j = -2; j < m - 2; j++) {
            A[(i + 6) & 255][j + 2] += i * j;
        }
}

void swapped_subscripts(int n, int m) {
    int i, j = -1;
    for (i = 0; i < n; i++)
        for (j = 0; j < m; j++) {
            j[i[A]] += *(*(B + j) + i);
            (&B[i][j])[0] += 1;
        }
    B[0][0] += i * 100 + j;
}

void shadowed_iterators(int n, int m) {
    for (int i = 0; i < n; i++) {
        int n = m;
        for (int i = 0; i < n; i++) {
            int m = i;
            {
                int i = m + 1;
                A[n][m] += i;
            }
        }
    }
}

void guarded_operations(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            unsigned d = A[i][j] % 4;
            B[i][j] = d && B[i][j] / d > 3 ? B[i][j] << (d * 8) : j > 40 ? 1u << j * 3 : ~0u >> j;
        }
}

void block_moves(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            memmove(C + j + 1, C + j, i);
            memset(G + i, j, j);
            A[i][j] = memcmp(C, G, j) > 0;
            B[i][j] = strnlen((char *)G + 1, 20);
        }
}

void swapped_rows(int n, int m) {
    unsigned *r[2] = {A[0], B[0]};
    for (int i = 0; i < n; i++) {
        for (int j = 1; j < m; j++)
            r[0][j] = r[1][j - 1] + r[1][j] + 1;
        unsigned *t = r[0];
        r[0] = r[1];
        r[1] = t;
    }
}

void last_maximum(int n, int m) {
    unsigned best = 0;
    int bi = -1, bj = -1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            if (A[i][j] % 5 >= best) {
                best = A[i][j] % 5;
                bi = i;
                bj = j;
            }
        }
    B[0][1] = bi * 20 + bj;
}

void iterators_change(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            if (A[i][j] & 1)
                j++;
            A[i][j] += j;
            if (j == 7)
                i += i < 8;
        }
}

void narrow_sums(int n, int m) {
    unsigned char s = 1;
    short t = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            s = (s + C[j]) % 251;
            t = t - G[j] * i;
            s += t > 3;
        }
    B[1][1] = s + t;
}

void sums_near_overflow(int n, int m) {
    int s = 0;
    unsigned u = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            s += j & 1 ? -INT_MAX + 5 : INT_MAX - 5;
            if (j == m - 1 && m & 1)
                s -= INT_MAX - 5;
            u = A[i][j] - u;
        }
    B[1][2] = s + u;
}

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(10, 11); \
    SHOW(A); \
    SHOW(B); \
    SHOW(U); \
    SHOW(V); \
    SHOW(C); \
    SHOW(G); \
    SHOW(X); \
    SHOW(Y); \
    SHOW(EE); \
    printf("%d %d %d %d\n", S[1].a, S[2].b, S[3].p, S[4].y)

int main(void) {
    TRY(union_views);
    TRY(bit_fields);
    TRY(anonymous_members);
    TRY(vector_lanes);
    TRY(unaligned_words);
    TRY(flexible_array);
    TRY(enum_iterator);
    TRY(narrow_bytes);
    TRY(float_iterator);
    TRY(float_bounds);
    TRY(struct_swap);
    TRY(zeros_and_nans);
    TRY(wrapping_iterators);
    TRY(swapped_subscripts);
    TRY(shadowed_iterators);
    TRY(guarded_operations);
    TRY(block_moves);
    TRY(swapped_rows);
    TRY(last_maximum);
    TRY(iterators_change);
    TRY(narrow_sums);
    TRY(sums_near_overflow);
}
