// Helpers, library functions and builtins.
#include "corpus.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <stddef.h>
#include <math.h>
#include <ctype.h>
#include <assert.h>

unsigned A[12][12], B[12][12], K;
char T[200] = "The quick brown fox jumps over the lazy dog, again and again and again.";
double Y[12][12];
extern unsigned A2[12][12] __attribute__((alias("A")));
extern unsigned A3[12][12] __asm__("A");

static int old_style(a, b)
char a;
float b;
{
    return a + b;
}

static unsigned count_up(void) {
    static unsigned c;
    return c += 3;
}

static unsigned recursive(int k) { return k < 2 ? k : recursive(k - 1) + A[0][k]; }

static void xor_swap(unsigned *a, unsigned *b) {
    *a ^= *b;
    *b ^= *a;
    *a ^= *b;
}

static unsigned char narrowed(unsigned char c) {
    c += 200;
    return c * 3;
}

static _Bool truth(double d) { return d; }

static unsigned *transposed(int i, int j) { return &A[j][i]; }

static unsigned second_row(int n, unsigned a[][n], int j) { return a[1][j] + sizeof a[0]; }

static unsigned add_to_total(int j) {
    j++;
    K += j;
    return K;
}

static unsigned if_natural(int j) {
    if (j >= 0)
        return j;
}

struct V {
    unsigned a, b;
};

static struct V add(struct V x, struct V y) {
    x.a += y.b;
    x.b = x.a;
    return x;
}
struct V VV[12];

__attribute__((weak)) unsigned weak(int j) { return j + K; }

static unsigned (*const callees[])(int) = {recursive, add_to_total};

static unsigned shadow(int i) {
    int K = i;
    {
        extern unsigned A[12][12];
        return A[1][1] + K;
    }
}

static unsigned total(void) { return K; }

static unsigned twice(int x) { return x + x; }

static unsigned never(int x) { return 1; }

void alias_attribute(int n, int m) {
    EACH_CELL
        A2[i][j] += A[j][i] + 1;
}

void asm_name(int n, int m) {
    EACH_CELL
        A3[i][j] += A[j][i] + 1;
}

void converted_arguments(int n, int m) {
    EACH_CELL
        A[i][j] = old_style(i * 50, j * 0.3) + narrowed(j * 40) + truth(j * 0.1);
}

void state_and_recursion(int n, int m) {
    EACH_CELL {
        A[i][j] = count_up();
        B[i][j] = recursive(j);
    }
}

void swap_in_place(int n, int m) {
    EACH_CELL
        xor_swap(&A[i][j], &A[j][i]);
}

void returned_pointer(int n, int m) {
    EACH_CELL {
        *transposed(i, j) += A[i][j] + 1;
        B[i][j] = *transposed(j, i);
    }
}

void array_parameter(int n, int m) {
    EACH_CELL
        A[i][j] = second_row(12, A, j) + second_row(6, (void *)B, j % 6);
}

void missing_return(int n, int m) {
    EACH_CELL {
        A[i][j] = add_to_total(j);
        B[i][j] = j + if_natural(j);
        if_natural(-1);
    }
}

void struct_arguments(int n, int m) {
    EACH_CELL {
        VV[j] = add(VV[i], VV[j]);
        VV[j].a += j;
        A[i][j] = add(VV[j], VV[0]).b;
    }
}

void replaceable_callees(int n, int m) {
    EACH_CELL {
        A[i][j] = weak(j);
        K += callees[j & 1](i);
    }
}

void shadowed_scalar(int n, int m) {
    EACH_CELL {
        int K = j;
        A[i][j] = shadow(j) + total() + K;
    }
}

void shadowed_array(int n, int m) {
    EACH_CELL {
        unsigned *A = B[i];
        A[j] = *transposed(i, j) + recursive(j) + 1;
    }
}

void arguments_with_effects(int n, int m) {
    EACH_CELL {
        int k = j;
        A[i][j] = twice(k++) + never(K++);
        B[i][j] = k + never(A[i][j]++);
    }
}

void strings(int n, int m) {
    EACH_CELL {
        T[i * 5 + j] = isalpha(T[j]) ? toupper(T[j]) : T[j];
        A[i][j] = strlen(T + j) + (strchr(T, 'Q') - T);
    }
}

void string_length_bound(int n, int m) {
    for (int i = 0; i < n; i++)
        for (size_t j = 0; j < strlen(T) && j < m; j++) {
            A[i][j]++;
            T[8] = j == 5 && i == 2 ? 0 : 'x';
        }
    T[8] = 'y';
}

void random_numbers(int n, int m) {
    srand(1);
    EACH_CELL {
        A[i][j] = rand();
        B[i][j] = abs(j - i) + labs(i - 9) + div(i, j + 1).rem;
    }
}

void assertions_and_libm(int n, int m) {
    EACH_CELL {
        assert(j < 12);
        assert(A[i][j]++ >= 0);
        Y[i][j] = fmax(Y[i][j], j) + fmin(-0.0, 0.0 * i) + copysign(i, j - 3) + round(j * .5) + rint(j * .5) +
                  trunc(-j * .3) + fmod(i, j + 1) + ldexp(i, j);
        B[i][j] = lrint(j * .5) + lround(j * .5);
    }
}

void builtins(int n, int m) {
    EACH_CELL {
        A[i][j] =
            __builtin_popcount(B[i][j]) + (j ? __builtin_clz(j) : 0) + __builtin_bswap32(i) + __builtin_expect(K++, 0);
        B[i][j] = __builtin_constant_p(K++) + __builtin_ffs(j);
        if (j > 50)
            __builtin_unreachable();
        if (j > 60)
            __builtin_trap();
    }
}

void formatted_text(int n, int m) {
    EACH_CELL {
        char b[16];
        snprintf(b, sizeof b, "%d", i * j);
        A[i][j] = atoi(b);
        sscanf(b, "%u", &B[j][i]);
    }
}

void partial_copies(int n, int m) {
    EACH_CELL {
        float f;
        unsigned u = A[i][j] >> 3;
        memcpy(&f, &u, 4);
        f *= 2;
        memcpy(&B[i][j], &f, 2);
        memcpy(&A[i][j], (char *)&A[i][j] + 4, j & 3);
    }
}

void punned_locals(int n, int m) {
    EACH_CELL {
        union {
            float f;
            unsigned u;
        } x;

        x.f = i + j * .5f;
        A[i][j] = x.u;
        x.u >>= 1;
        Y[i][j] = x.f;
        unsigned w = j;
        ((char *)&w)[1] = i;
        B[i][j] = w;
    }
}

void results_by_pointer(int n, int m) {
    EACH_CELL {
        double s, c;
        void sincos(double, double *, double *);
        sincos(j, &s, &c);
        Y[i][j] = s;
        int q;
        remquo(i * 7, j + 1, &q);
        A[i][j] = q;
        Y[j][i] += c > 0;
    }
}

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(10, 11); \
    SHOW(A); \
    SHOW(B); \
    SHOW(K); \
    SHOW(Y); \
    SHOW(T); \
    SHOW(VV)

int main(void) {
    TRY(alias_attribute);
    TRY(asm_name);
    TRY(converted_arguments);
    TRY(state_and_recursion);
    TRY(swap_in_place);
    TRY(returned_pointer);
    TRY(array_parameter);
    TRY(missing_return);
    TRY(struct_arguments);
    TRY(replaceable_callees);
    TRY(shadowed_scalar);
    TRY(shadowed_array);
    TRY(arguments_with_effects);
    TRY(strings);
    TRY(string_length_bound);
    TRY(random_numbers);
    TRY(assertions_and_libm);
    TRY(builtins);
    TRY(formatted_text);
    TRY(partial_copies);
    TRY(punned_locals);
    TRY(results_by_pointer);
}
