// Callees whose expansion could change the order, the count or the meaning of something.
#include "corpus.h"
#include <alloca.h>
#include <stdarg.h>
#include <string.h>
unsigned A[14][40], B[14][40], K;

struct P {
    int x, v[3];
};

static void note_final(int *p) { K = K * 3 + *p; }

static unsigned *kept;

static unsigned mix(unsigned a) {
    K = K * 3 + a;
    return K;
}

static unsigned blend(unsigned a, unsigned b) {
    K += 1;
    A[0][0] += 2;
    return a * 2 + b;
}

static int clamp(int x) {
EACH:
    if (x > 9) {
        x -= 9;
        goto EACH;
    }
    switch (x) {
    case 0:
        return 5;
    case 1:
        break;
    default:
        for (int k = 0;; k++)
            if (k >= x)
                return k * 2;
    }
    return -1;
}

static int by_value(struct P p) {
    p.v[1]++;
    p.x = 0;
    return p.v[1];
}
static struct P global_point = {1, {2, 3, 4}};

static int sees_change(struct P p) {
    global_point.x++;
    return p.x;
}

static int with_cleanup(int x) {
    int c __attribute__((cleanup(note_final))) = x;
    return K % 100 + c++;
}

static int with_alloca(int x) {
    char *p = alloca(100000);
    p[x] = x;
    return p[x];
}

static int decayed(int a[5], int f(int), const int c) { return sizeof a + f(a[0]) + c + (sizeof &f > 0); }

static int variadic(int n, ...) { return n; }

static void returns_void(int x) {
    if (x & 1)
        return (void)mix(x);
    K++;
}

static unsigned address_of_parameter(unsigned x) {
    kept = &x;
    ++*kept;
    return x;
}

static const unsigned char narrow_result(int x) { return x * 40; }

static float to_float(double d) { return d; }

static int with_enum(int x) {
    enum { n = 3, m };

    struct P {
        char c;
    } p = {x};

    return p.c + n * m + sizeof(struct P);
}

static int with_extern(int x) {
    extern unsigned K;
    int mix_(void);
    return K % 7 + x;
}

static int named(void) { return sizeof __func__ + __FUNCTION__[0] + __builtin_FUNCTION()[0]; }

static int null_pointer(int *p, _Bool b) { return !p + b; }

static int vol(volatile int x) { return x + x; }

static unsigned nested(unsigned a) { return blend(mix(a), 1) + a; }

static int constant_p(int x) {
    return __builtin_types_compatible_p(__typeof__(x), int) + _Generic(x, int: 2, default: 4) + sizeof x;
}

static const char *text(void) { return "abc"; }

static unsigned (*row(int i))[40] { return A + i; }

static int from_expression(int x) {
    return 1 + ({
               if (x & 1)
                   return 7;
               x;
           });
}

static int jumps_by_table(int x) {
    void *t[] = {&&a, &&b};
    goto *t[x & 1];
a:
    return 1;
b:
    return 2;
}

void arguments_read_first(int n, int m) {
    EACH_CELL {
        B[i][j] = blend(K, A[0][0]);
        unsigned a = i, b = j;
        B[i][j] += blend(b, a);
    }
}

void conditional_calls(int n, int m) {
    EACH_CELL {
        B[i][j] = j & 1 && mix(j);
        B[i][j] += j & 2 ? mix(i) : clamp(j);
        B[i][j] += sizeof mix(1);
        B[i][j] += (K++, mix(2));
        B[i][j] += j ?: clamp(i);
    }
}

void calls_in_headers(int n, int m) {
    for (int i = clamp(1) + 1; mix(i), i < n; i += clamp(0) - 4) {
        int j = 0;
        do {
            if (j == 1)
                continue;
            A[i][j]++;
        } while (clamp(j++) < 12 && j < m);
        while (clamp(j) > 3 && j)
            j--;
        switch (clamp(j)) {
        case -1:
            K++;
        }
    }
}

void struct_parameters(int n, int m) {
    struct P p = {0};
    EACH_CELL {
        A[i][j] = by_value(p) + p.v[1];
        A[i][j] += sees_change(global_point);
    }
}

void frames(int n, int m) {
    EACH_CELL {
        B[i][j] = with_cleanup(j);
        B[i][j] += with_alloca(j);
        B[i][j] += address_of_parameter(j) + j;
    }
}

void adjusted_parameters(int n, int m) {
    int z[5] = {3};
    EACH_CELL {
        B[i][j] = decayed(z, clamp, 2.7) + variadic(j, K++) + null_pointer(0, 0.5) + vol(j);
        returns_void(j);
    }
}

void converted_results(int n, int m) {
    EACH_CELL {
        B[i][j] = narrow_result(j) + (to_float(j * .1) == j * .1) + sizeof narrow_result(j) + constant_p((char)j) +
                  text()[j % 3];
        (*row(i))[j] += 1;
    }
}

void callee_names(int n, int m) {
    EACH_CELL {
        int K = 3;
        B[i][j] = with_enum(n + m) + with_extern(K) + named();
    }
}

void calls_in_calls(int n, int m) {
    EACH_CELL {
        B[i][j] = nested(nested(j));
        B[i][j] += clamp(clamp(j)) + from_expression(j) + jumps_by_table(j);
        int a = clamp(j), b = clamp(a), c[2] = {clamp(b)};
        A[i][j] = c[0];
    }
}

void callee_is_shadowed(int n, int m) {
    EACH_CELL {
        int (*mix)(int) = clamp;
        B[i][j] = mix(j) + (*clamp)(j) + (&clamp)(i) + (clamp)(2);
    }
}

int main(void) {
    TRY_ON_ABK(arguments_read_first);
    TRY_ON_ABK(conditional_calls);
    TRY_ON_ABK(calls_in_headers);
    TRY_ON_ABK(struct_parameters);
    TRY_ON_ABK(frames);
    TRY_ON_ABK(adjusted_parameters);
    TRY_ON_ABK(converted_results);
    TRY_ON_ABK(callee_names);
    TRY_ON_ABK(calls_in_calls);
    TRY_ON_ABK(callee_is_shadowed);
}
