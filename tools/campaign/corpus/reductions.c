// Updates that look like sums, minima or maxima, and may not be.
#include "corpus.h"
#include <limits.h>
#include <math.h>

unsigned A[14][40], B[14][40], K;
int Z[14][40];
float X[14][40];
#define x Z[i][j]
#define u A[i][j]

void refill(int n, int m) {
    EACH_CELL {
        u = (i * 977 + j * 131 + K % 1000) * 2654435761u;
        x = (int)u >> 14;
        X[i][j] = j % 11 == 3 ? NAN : j % 7 == 2 ? -0.f : j % 7 == 4 ? 0.f : -fabsf(x / 9.f);
    }
}

void subtracted_from_term(int n, int m) {
    unsigned s = 1, t = 1, w = 1;
    EACH_CELL
        s = u - s;
    EACH_CELL
        t = t + u - t * 2;
    EACH_CELL
        w += w + u;
    K += s + t + w;
}

void narrowed_each_time(int n, int m) {
    int s = 0, t = 0;
    unsigned w = 0;
    EACH_CELL
        s = (signed char)(s + x);
    EACH_CELL
        t = (t + x) & 1023;
    EACH_CELL
        w = (w + u) % 1000;
    K += s + t + w;
}

void compared_as_other_type(int n, int m) {
    int a = 0, b = 0, c = 5;
    short h = 0;
    EACH_CELL
        if ((unsigned)x > a)
            a = x;
    EACH_CELL
        if (x > b)
            b = (short)x;
    EACH_CELL
        c = u > c ? u : c;
    EACH_CELL
        h = x > h ? x : h;
    K += a + b + c + h;
}

void chosen_by_other_value(int n, int m) {
    int a = 0, b = 0, c = 0;
    EACH_CELL
        a = x > a ? j : a;
    EACH_CELL
        if (x > b)
            b = x + 1;
    EACH_CELL
        c = c > x ? x : c + 0 * j + (j == 3);
    K += a + b + c;
}

void mixed_operators(int n, int m) {
    unsigned s = 1, t = 1;
    int a = 0;
    EACH_CELL {
        s += u;
        s *= 3;
    }
    EACH_CELL
        if (j & 1)
            t ^= u;
        else
            t += j;
    EACH_CELL {
        if (x > a)
            a = x;
        if (x / 2 < a - 99999)
            a = x / 2;
    }
    K += s + t + a;
}

void sums_through_floats(int n, int m) {
    int s = 0;
    long t = 0;
    _Bool b = 0;
    EACH_CELL
        s += x / 3.;
    EACH_CELL
        t = t + x * 1.f;
    EACH_CELL
        b -= u & 1;
    K += s + t + b;
}

void sums_in_bit_fields(int n, int m) {
    struct {
        unsigned a : 5;
        int b : 9;
        _Bool c : 1;
    } s = {0};

    EACH_CELL {
        s.a += u;
        s.c ^= u & 2;
    }
    EACH_CELL
        if (x / 99 > s.b)
            s.b = x / 99;
    K += s.a + s.b + s.c;
}

void sum_is_an_element(int n, int m) {
    EACH_CELL
        A[0][3] += u;
    EACH_CELL
        A[i][0] ^= A[0][j];
    EACH_CELL
        if (x > Z[1][1])
            Z[1][1] = x - 0;
    EACH_CELL
        B[0][j % 3] *= B[0][1] | 1;
}

void running_value_is_read(int n, int m) {
    unsigned s = 0, t = 0, w = 0;
    EACH_CELL
        B[i][j] = s += u;
    EACH_CELL
        if ((t += u) & 1)
            K++;
    EACH_ROW {
        EACH_COLUMN
            w += u;
        B[i][0] = w;
    }
    EACH_CELL
        if (s & 1)
            s += u;
    K += s;
}

void float_extremes(int n, int m) {
    float a = -1e9f, b = -1e9f, c = 1, d = -1e9f;
    EACH_CELL
        if (X[i][j] >= a)
            a = X[i][j];
    EACH_CELL
        b = b > X[i][j] ? b : X[i][j];
    EACH_CELL
        c = fminf(c, -X[i][j]);
    EACH_CELL
        if (!(X[i][j] <= d))
            d = X[i][j];
    printf("%a %a %a %a\n", a, fabsf(b), c + 0.f, fabsf(d));
}

void pointer_sums(int n, int m) {
    char *p = (char *)A;
    unsigned *hi = B[0];
    EACH_CELL
        p += (u & 1);
    EACH_CELL
        if (&B[i][u % 40] > hi)
            hi = &B[i][u % 40];
    K += p - (char *)A + (hi - B[0]);
}

void logical_folds(int n, int m) {
    int a = 7, o = 0, q = 4;
    EACH_CELL
        a = a && u % 50;
    EACH_CELL
        o = o || K++ % 90 == 0;
    EACH_CELL
        q = !q;
    EACH_CELL
        q &= u != 0;
    K += a + o + q;
}

void sums_at_the_limit(int n, int m) {
    int s = INT_MAX, p = 0;
    long long w = LLONG_MIN;
    EACH_ROW {
        EACH_COLUMN
            s -= 1000 * j;
        EACH_COLUMN
            s += 1000 * j;
    }
    EACH_CELL
        p *= x;
    EACH_CELL
        w += j & 1 ? -5 : 5;
    K += s + p + w;
}

void shifts_and_quotients(int n, int m) {
    unsigned s = -1, t = 1;
    int d = 1 << 30;
    EACH_CELL
        s >>= u % 16 == 0;
    EACH_CELL
        t = t << 1 | t >> 31;
    EACH_CELL
        d /= u % 32 ? 1 : -3;
    EACH_CELL
        t = ~t & u | t;
    K += s + t + d;
}

void sum_bounds_the_loop(int n, int m) {
    int s = 0;
    EACH_ROW
        for (int j = 0; j < m && s < 50; j++)
            s += u & 3;
    int t = m;
    EACH_ROW
        for (int j = 0; j < t; j++)
            t -= u % 9 == 0;
    K += s + t;
}

void sums_of_each_other(int n, int m) {
    unsigned a = 1, b = 2;
    EACH_CELL {
        a += u;
        b += a;
    }
    EACH_CELL {
        a += b;
        b ^= u;
    }
    int best = 0, at = 0;
    EACH_CELL
        if (x > best)
            best = x, at = j;
    K += a + b + at;
}

void reset_in_some_rows(int n, int m) {
    unsigned s = 0;
    EACH_ROW {
        if (i % 3 == 0)
            s = 0;
        EACH_COLUMN
            s += u;
        if (i % 3 == 2)
            B[i][0] = s;
    }
    EACH_CELL {
        if (u % 17 == 0)
            s = 0;
        s += j;
    }
    K += s;
}

#define TRY(f) \
    refill(14, 40); \
    f(7, 9); \
    f(0, 3); \
    f(1, 1); \
    f(13, 37); \
    SHOW(A); \
    SHOW(B); \
    SHOW(K); \
    SHOW(Z)

int main(void) {
    TRY(subtracted_from_term);
    TRY(narrowed_each_time);
    TRY(compared_as_other_type);
    TRY(chosen_by_other_value);
    TRY(mixed_operators);
    TRY(sums_through_floats);
    TRY(sums_in_bit_fields);
    TRY(sum_is_an_element);
    TRY(running_value_is_read);
    TRY(float_extremes);
    TRY(pointer_sums);
    TRY(logical_folds);
    TRY(sums_at_the_limit);
    TRY(shifts_and_quotients);
    TRY(sum_bounds_the_loop);
    TRY(sums_of_each_other);
    TRY(reset_in_some_rows);
}
