// Arithmetic in which the types of the operands differ.
#include "corpus.h"
#include <stdlib.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>

unsigned A[14][40], B[14][40], K;
int Z[14][40];
unsigned char C[14][40];
signed char G[14][40];
unsigned short H[14][40];
long long W[14][40];
unsigned long long U[14][40];
float X[14][40];
double Y[14][40];
_Bool O[14][40];
unsigned *P[14][40];
long double E[14][40];

enum e { e0, e1, em = -1 };
enum e N[14][40];

struct __attribute__((packed)) packed {
    char c;
    unsigned u;
    short s;
} PK[40];

typedef unsigned unaligned __attribute__((aligned(1)));
typedef int one_byte __attribute__((mode(QI)));
one_byte Q[40];
typedef unsigned wide __attribute__((mode(TI)));

void refill(int n, int m) {
    EACH_CELL {
        A[i][j] = (i * 977 + j * 131 + K) * 2654435761u;
        Z[i][j] = A[i][j] >> 9 ^ -(j & 1);
        C[i][j] = A[i][j] >> 7;
        G[i][j] = A[i][j] >> 13;
        H[i][j] = A[i][j] >> 11;
        U[i][j] = A[i][j] * 0x9E3779B97F4A7C15ull;
        W[i][j] = (long long)U[i][j] >> 9;
        X[i][j] = G[i][j] / 3.f;
        Y[i][j] = Z[i][j] / 7.;
    }
    K++;
}

void to_boolean(int n, int m) {
    EACH_CELL {
        O[i][j] = X[i][j];
        B[i][j] = (_Bool)H[i][j] + !Y[i][j] + (_Bool)(U[i][j] << 32) - O[i][j];
        O[i][j] += C[i][j] & 128;
        O[i][j]++;
    }
}

void unsigned_and_float(int n, int m) {
    EACH_CELL {
        X[i][j] = U[i][j];
        Y[i][j] = U[i][j];
        B[i][j] = (unsigned)fabs(Z[i][j] * 300.0) + (unsigned char)(X[i][j] > 0 ? 200.7f : 3.f);
        U[i][j] = Y[i][j] / 2 + 0x1p62;
        X[i][j] += A[i][j];
    }
}

void mixed_choices(int n, int m) {
    EACH_CELL {
        W[i][j] = Z[i][j] < A[i][j] ? Z[i][j] : A[i][j];
        B[i][j] = G[i][j] < C[i][j] ? -1 : H[i][j];
        U[i][j] = j & 1 ? Z[i][j] : 1u;
        Y[i][j] = j & 2 ? W[i][j] : 1.f;
    }
}

void shifts(int n, int m) {
    EACH_CELL {
        C[i][j] >>= H[i][j] & 15;
        G[i][j] >>= C[i][j] & 31;
        H[i][j] <<= U[i][j] & 15;
        A[i][j] = A[i][j] >> (W[i][j] & 31) | C[i][j] << 23;
        U[i][j] <<= G[i][j] & 63;
    }
}

void divisions(int n, int m) {
    EACH_CELL {
        G[i][j] /= (C[i][j] | 1);
        C[i][j] %= G[i][j] | 1;
        H[i][j] /= Z[i][j] | 1;
        Z[i][j] /= A[i][j] | 1;
        W[i][j] %= -7;
        G[i][j] = (G[i][j] | -128) / -1;
    }
}

void pointer_elements(int n, int m) {
    EACH_CELL {
        P[i][j] = A[i] + j % 5;
        B[i][j] = P[i][j] - A[0] + (P[i][j] > A[3]) + !P[i][j];
        P[i][j]++;
        W[i][j] = (char *)P[i][j] - (char *)A;
        P[i][j] = 0;
    }
}

void odd_integers(int n, int m) {
    EACH_CELL {
        N[i][j] = G[i][j];
        B[i][j] = N[i][j] / 2 + (N[i][j] < e0);
        PK[j].u += A[i][j];
        PK[j].s ^= PK[j].u >> 3;
        ((unaligned *)(C[i] + 1))[j / 5] += j;
        Q[j] += j * 9;
        Z[i][j] = Q[j] >> 1;
    }
}

void wide_intermediates(int n, int m) {
    EACH_CELL {
        U[i][j] = (wide)U[i][j] * A[i][j] >> 64;
        E[i][j] = Y[i][j] * 3.L / 7;
        Y[i][j] = E[i][j] + 1e-3L;
        E[i][j] = 0;
    }
}

void promotions(int n, int m) {
    EACH_CELL {
        B[i][j] = -C[i][j] >> 1;
        Z[i][j] = ~H[i][j] / 3;
        W[i][j] = -A[i][j];
        U[i][j] = ~G[i][j] + 0u;
        C[i][j] = (C[i][j] + G[i][j] + 1) >> 1;
        H[i][j] = H[i][j] * 3 / 4;
    }
}

void literals(int n, int m) {
    EACH_CELL {
        B[i][j] = 0x80000000 > Z[i][j];
        A[i][j] = 2147483648 > Z[i][j];
        W[i][j] = -2147483648 / (j + 1) + '\377' + L'\xffff' + 0b11 + 017 + u'a';
        U[i][j] = sizeof(int) * Z[i][j] / 3 + offsetof(struct packed, s);
        X[i][j] *= 0.1;
        Y[i][j] += 0.1f + 0x.8p-3;
    }
}

void chained_assignments(int n, int m) {
    EACH_CELL {
        B[i][j] = C[i][j] = G[i][j] = A[i][j] += 7;
        Y[i][j] = X[i][j] = Z[i][j];
        Z[i][j] = H[i][j]++ + ++C[i][j];
        W[i][j] = G[i][j]-- - (H[i][j] *= 3);
    }
}

void narrow_reductions(int n, int m) {
    unsigned char c = 0;
    short lo = 9;
    float mx = -1;
    unsigned long long x = 1;
    _Bool b = 0;
    EACH_CELL {
        c += X[i][j] > 0;
        if (Z[i][j] < lo)
            lo = Z[i][j];
        mx = mx < X[i][j] ? X[i][j] : mx;
        x *= A[i][j] | 1;
        b ^= C[i][j] & 3;
    }
    B[0][0] = c + lo + b;
    X[0][0] = mx;
    U[0][0] = x;
}

void mixed_reductions(int n, int m) {
    int s = 0;
    unsigned mn = -1;
    long long t = 0;
    int a = 1;
    EACH_CELL {
        s += X[i][j];
        mn = Z[i][j] < mn ? Z[i][j] : mn;
        t += A[i][j] * 2;
        t -= Z[i][j];
        a = a && C[i][j];
    }
    B[0][0] = s + mn + a;
    W[0][0] = t;
}

void library_conversions(int n, int m) {
    EACH_CELL {
        Z[i][j] = abs(G[i][j]) + abs(Z[i][j] % 1000 - (int)C[i][j]);
        X[i][j] = fabs(X[i][j]) + sqrt(C[i][j]);
        Y[i][j] = fabsf(Y[i][j]) + floorf(Y[i][j]);
        B[i][j] = abs(W[i][j] % 99999999999) + llabs(G[i][j]);
    }
}

void constant_divisors(int n, int m) {
    EACH_CELL {
        B[i][j] = Z[i][j] / 8 + Z[i][j] % 8 + Z[i][j] / -4 + Z[i][j] * -7 + A[i][j] / 10 + A[i][j] % 0x80000001u +
                  C[i][j] / 255 + G[i][j] % 3;
        W[i][j] = W[i][j] / 1000003 + Z[i][j] / INT_MIN + W[i][j] % LLONG_MIN + Z[i][j] * 15L;
        U[i][j] = U[i][j] / 7 + G[i][j] / 3ull;
        Y[i][j] = Y[i][j] / 3 + X[i][j] / 4;
    }
}

void polynomials_and_clamps(int n, int m) {
    EACH_CELL {
        unsigned x = A[i][j];
        B[i][j] = 3 * x * x * x - x * x * 5 + 7 * x + 1;
        int y = G[i][j];
        Z[i][j] = y * y * y + 2 * y * y - y;
        W[i][j] = 2L * y * y + y * y * y + x * x;
        if (x > y)
            K = x;
        else if (y < 0)
            K -= y;
        C[i][j] = x < 100 ? x : y > 255 ? 255 : y < 0 ? 0 : y;
    }
}

#define TRY(f) \
    refill(14, 40); \
    f(7, 9); \
    SHOW(A); \
    SHOW(B); \
    SHOW(Z); \
    SHOW(W); \
    SHOW(U); \
    f(0, 3); \
    refill(14, 40); \
    f(13, 37); \
    SHOW(A); \
    SHOW(B); \
    SHOW(K); \
    SHOW(Z); \
    SHOW(C); \
    SHOW(G); \
    SHOW(H); \
    SHOW(W); \
    SHOW(U); \
    SHOW(X); \
    SHOW(Y); \
    SHOW(O); \
    SHOW(N); \
    SHOW(PK); \
    SHOW(Q)

int main(void) {
    TRY(to_boolean);
    TRY(unsigned_and_float);
    TRY(mixed_choices);
    TRY(shifts);
    TRY(divisions);
    TRY(pointer_elements);
    TRY(odd_integers);
    TRY(wide_intermediates);
    TRY(promotions);
    TRY(literals);
    TRY(chained_assignments);
    TRY(narrow_reductions);
    TRY(mixed_reductions);
    TRY(library_conversions);
    TRY(constant_divisors);
    TRY(polynomials_and_clamps);
}
