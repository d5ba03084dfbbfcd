// Expressions whose value rests on a sequence point, a conversion or a condition.
#include "corpus.h"
#include <limits.h>
#include <stdlib.h>
#include <math.h>
unsigned A[14][40], B[14][40], K;
int Z[14][40];
long long W[14][40];
double Y[14][40];
float X[14][40];
static const int ends[8] = {INT_MIN, INT_MIN + 1, -7, -1, 0, 1, 9, INT_MAX};
static const double odd[8] = {-0.0, 0.0, INFINITY, -INFINITY, NAN, 1e-310, -1.5, 1e300};

static unsigned bump(void) { return ++K; }

#define v ends[j & 7]
#define w ends[i & 7]
#define f odd[j & 7]
#define g odd[i & 7]
#define NO_NAN(e) \
    ({ \
        double r_ = (e); \
        r_ != r_ ? 77 : r_; \
    })

void same_text_other_value(int n, int m) {
    EACH_CELL {
        unsigned t = j, *p = &t;
        A[i][j] = (t * 3 + i) && (++*p, t * 3 + i) ? t * 3 + i : 0;
        B[i][j] = K * 5 + j > 9 || bump() ? K * 5 + j : 1;
        Z[i][j] = t * 7 + 1;
        {
            unsigned t = i;
            Z[i][j] += t * 7 + 1;
        }
        W[i][j] = sizeof(t * 7 + 1) + (t * 7 + 1);
        t = t * 7 + 1;
        t = t * 7 + 1;
        K += t * 7 + 1;
    }
}

void first_use_may_not_run(int n, int m) {
    EACH_CELL {
        unsigned t = j;
        A[i][j] = (j && 100 / j) + (j ? 100 / j : 0);
        switch (i & 3) {
        case 0:
            B[i][j] = t * i + 5;
        case 1:
            B[i][j] += t * i + 5;
            break;
        default:
            if (j & 1)
                goto in;
            K += t * i * 3;
        in:
            K += t * i * 3;
        }
        Z[i][j] = _Generic(t, int: t * 9 + i, default: 1) + __builtin_choose_expr(0, t * 9 + i, 2) + (t * 9 + i);
        W[i][j] = (j ?: t * 11 + i) + (t * 11 + i);
    }
}

void negative_quotients(int n, int m) {
    EACH_CELL {
        int a = j - 9, b = i - 5;
        Z[i][j] = (a * 4 + b) / 4 + (a * 6 + b) % 3 + a / 3 / 5 + a / -2 / 2 + a % 12 % 4 + a % 5 % -7 + (a * 8) / 16 +
                  (a + 8) % 8;
        A[i][j] = (a * 3u) / 3 + (a * 6u + b) % 3 + (unsigned char)(a * 4) / 4 + (a * 4u) / 2 + a / 4 * 4 + a % 4 +
                  (a + 3u) % 3;
        W[i][j] = (v % 2 == 1) + (v % 4 == 0) * 2 + (v % 8 == -1) * 4 + (v % 2 != 0) * 8 + v / 65536 / 65536 * 16 +
                  (long long)(v / 2) * 2 + (v % 16 < 0);
        B[i][j] = v - v / 7 * 7 + (a / 2u) / 3ull + (a >> 1) / 4 + (a / 4 >> 1) + -a / 4 + (a & ~3) / 4;
    }
}

void known_sign_goes_stale(int n, int m) {
    EACH_CELL {
        int a = j;
        if (a >= 0) {
            a -= 9;
            Z[i][j] = a / 4;
        }
        int b = j - 5;
        if (b > 0u)
            A[i][j] = b / 4 + b % 8;
        if ((unsigned char)b < 200 || b >= 0)
            B[i][j] = b / 2;
        if (!(b < 0.5))
            K += b / 2;
        else
            K += b % 2;
        signed char c = j * 9;
        W[i][j] = c / 4;
        int d = abs(b) - 1, e = j * 0x8000000u;
        W[i][j] += d / 2 + e / 8 + (j << 2 ^ b) % 4 + (j | b) / 2 + (j % 3 - 1) / 2;
        int k = 3;
        while (k / 2 + k % 2 > -2)
            k--;
        K += k;
    }
}

static void by_divisors(int n, int m, int d, unsigned u, long long l, unsigned long long q, signed char c) {
    EACH_CELL {
        if (d && !(d == -1 && v == INT_MIN))
            Z[i][j] ^= v / d ^ v % d;
        if (u)
            A[i][j] += v / u + v % u;
        if (l)
            W[i][j] ^= v * 0x7fffffffll / l ^ v % l;
        if (q)
            W[i][j] ^= v / q + v % q;
        if (c)
            B[i][j] += (short)v / c + (unsigned)v % c;
    }
}

void invariant_divisors(int n, int m) {
    int k = 0;
next:
    by_divisors(n, m, ends[k], ends[k], k ? ends[k] : LLONG_MIN, ends[k], ends[k] + k * 32u);
    if (++k < 8)
        goto next;
}

static int own_min(int a, unsigned b) { return a < b ? a : b; }

static short own_abs(short a) { return a < 0 ? -a : a; }

static float own_max(double a, double b) { return a > b ? a : b; }

void near_minima(int n, int m) {
    EACH_CELL {
        Z[i][j] = (v < w ? v : w) ^ (v >= w ? v : w) ^ own_min(v, w) ^ own_abs(v >> 16);
        A[i][j] = (v < 0 ? -(unsigned)v : v) + ((char)v < (char)w ? v : w) + (v < 0u ? 0 : v) + (v > 1 ? v : 0);
        W[i][j] =
            (v < 0 ? -(long long)v : v) + (v < w ? v : w + 0u) + (v <= 0 ? 0ll - v : v) + (v < 0 ? -(v + 0u) : v + 0ll);
        Y[i][j] = NO_NAN(f < 0 ? -f : f);
        X[i][j] = NO_NAN(f <= g ? f : g);
        SHOW(Y[i][j]);
        SHOW(X[i][j]);
        Y[i][j] = NO_NAN(f > 0 ? f : -f);
        X[i][j] = NO_NAN(own_max(f, g));
        SHOW(Y[i][j]);
        SHOW(X[i][j]);
        Y[i][j] = NO_NAN(f >= 0 ? f : 0 - f);
        X[i][j] = NO_NAN(v < f ? v : f);
        SHOW(Y[i][j]);
        SHOW(X[i][j]);
        Y[i][j] = NO_NAN(!(f < g) ? f : g);
        X[i][j] = v < (float)w ? v : w;
        unsigned t = j;
        K += t++ < 5 ? t++ : 5;
        K += t;
        unsigned *p = A[i] + j, *q = A[i] + 7;
        K += (p < q ? p : q) - A[0];
    }
}

void products_near_the_ends(int n, int m) {
    EACH_CELL {
        int a = v / 7, b = v / 15;
        short s = v;
        unsigned short h = v;
        Z[i][j] = a * 7 ^ b * 15 ^ b * -15 ^ (j & 1) * INT_MIN ^ s * 65535 ^ (j & 1) * INT_MAX ^ h * 32767;
        W[i][j] = v * 4294967295ll ^ v * 0xffffffff ^ v * -1ll ^ v * 0 ^ (_Bool)v * 3;
        s *= 3;
        h *= 0x7fff;
        unsigned *p = A[0];
        p += 3 * (j & 7);
        _Bool o = j & 1;
        o *= 256;
        A[i][j] = s + h + (p - A[0]) * 5 + o + bump() * 0 + 9 * j * 3;
        int x = j - 20;
        B[i][j] = x * x * x * x * x - x * x * x * x * 3 + 5 * x * x;
        int y = j & 1 ? 1290 : 0;
        K += y * y * y - 1290 * y * y + y;
        unsigned char c = j * 7;
        W[i][j] += c * c * c + 2u * c * c + 3ll * c;
    }
}

struct bits {
    int a : 4;
    unsigned b : 4;
    _Bool c : 1;
    unsigned long long d : 40;
} BF[40];

void updates_as_values(int n, int m) {
    EACH_CELL {
        struct bits *p = BF + j;
        unsigned char c = 255;
        _Bool o = j & 1;
        float x = 16777216.f;
        signed char s = 127;
        double d = odd[j & 1];
        int k = j;
        A[i][j] = c++ + o-- + s++ + p->b++;
        A[i][j] += c + o + s + p->c++ + --p->a;
        X[i][j] = x++;
        Y[i][j] = d++;
        W[i][j] = p->d--;
        W[i][j] += ++p->d;
        W[i][j] += (p->d -= 2) >> 3;
        B[i][k++] += 3;
        B[i][bump() % 40] *= 3;
        K += k;
        (p++)->b += 3;
        K += p - BF;
        k /= 0.3;
        k += 1u << 31;
        k >>= 1ull;
        K += k;
        k -= 3 - j;
    }
}

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(13, 37); \
    SHOW(A); \
    SHOW(B); \
    SHOW(K); \
    SHOW(Z); \
    SHOW(W); \
    SHOW(X); \
    SHOW(Y)

int main(void) {
    TRY(same_text_other_value);
    TRY(first_use_may_not_run);
    TRY(negative_quotients);
    TRY(known_sign_goes_stale);
    TRY(invariant_divisors);
    TRY(near_minima);
    TRY(products_near_the_ends);
    TRY(updates_as_values);
}
