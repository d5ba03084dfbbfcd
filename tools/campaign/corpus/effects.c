// Effects that the subscripts don't show: `longjmp`, cleanups, atomics, `asm`, `errno` and sizes that are evaluated.
#include "corpus.h"
#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <complex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <alloca.h>
#include <errno.h>

int A[9][11], B[9][11];
static jmp_buf escape;
int noted, notes[4096];

static void note(int v) { notes[noted++ & 4095] = v; }

static void jump_at_23(int v) {
    if (v == 23)
        longjmp(escape, 1);
}

static void note_final(int *p) { note(*p); }

void long_jump(int n, int m) {
    if (setjmp(escape))
        return;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            A[i][j] = i * j + 1;
            jump_at_23(i * 7 + j);
            B[i][j] = 3;
        }
}

void cleanup_in_body(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            int t __attribute__((cleanup(note_final))) = i * 16 + j;
            if (j == 2)
                continue;
            A[i][j] += t;
        }
}

void variable_arguments(int n, int m, ...) {
    va_list ap;
    va_start(ap, m);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            A[i][j] = va_arg(ap, int) + va_arg(ap, int) * 0;
    va_end(ap);
}

double _Complex Z[9][11];
float _Complex W[11];

void complex_parts(int n, int m) {
    double _Complex s = 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            Z[i][j] = Z[i][j] * 2 + i + j * I;
            __real__ W[j] += i;
            __imag__ W[j] = __real__ W[j] * 2;
            s = ~Z[i][j];
        }
    printf("%g %g\n", creal(s), cimag(s));
}

_Atomic int ticket;
atomic_uint counters[11];

void atomics(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            A[i][j] = ticket++;
            counters[j] += i;
            B[i][j] = atomic_fetch_add(&counters[0], 1);
        }
}

void array_size_steps(int n, int m) {
    int k = 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            int v[k++ % 3 + 1];
            v[0] = i;
            A[i][j] = sizeof v + v[0];
        }
    note(k);
}

void type_size_steps(int n, int m) {
    int k = 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            A[i][j] = sizeof(int[k++]);
            typedef int T[k];
            B[i][j] = sizeof(T);
        }
    note(k);
}

void memory_from_alloca(int n, int m) {
    int *prev = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            int *p = alloca(sizeof *p);
            *p = i + j;
            if (prev)
                A[i][j] = *prev;
            prev = p;
        }
}

void static_local(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            static int c = 5;
            A[i][j] = c;
            c = c * 3 % 17;
        }
}

void case_ranges(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            switch (i * j) {
            case 0 ... 3:
                A[i][j] = 1;
            case 7:
                B[i][j]++;
                break;
            default:
                continue;
            case 12:
                A[i][j] = B[i][0];
            }
            A[i][j] += 2;
        }
}

void local_label(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            A[i][j] = ({
                __label__ out;
                int r = 0;
                if (j & 1)
                    goto out;
                r = i + 1;
            out:
                r;
            });
        }
}

void inline_assembly(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            int x = i * 3 + j;
            __asm__("" : "+r"(x));
            A[i][j] = x;
            __asm__("incl %0" : "+m"(B[0][j]));
            B[i][j] += B[0][j];
        }
}

bool F[9][11];

void booleans(int n, int m) {
    bool any = 0, all = 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            F[i][j] += A[i][j] & 2;
            any += F[i][j];
            all *= A[i][j];
            F[i][j]--;
            F[i][j] ^= 2;
        }
    note(any * 2 + all);
}

__int128 Q[11];
long double L[11];

void wide_types(int n, int m) {
    for (__int128 i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            Q[j] = (Q[j] * 3 + (i << 70)) / 5;
            L[j] = L[j] / 3 + j;
        }
    printf("%Lg\n", L[3]);
}

void compound_literals(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            int *p = (int[3]){i, j, 0};
            p[2] += p[0];
            A[i][j] = p[2] + (int[]){1, 2, 3}[j % 3] + "abcdefghijkl"[j];
        }
}

void reads_errno(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            errno = 0;
            double r = sqrt(i - j);
            A[i][j] = errno;
            B[i][j] = r == r;
        }
}

void omitted_operand(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            A[i][j] = A[i][j] ?: j;
            B[i][j] = (B[i][j]++, B[i][j]) ?: i;
        }
}

void overflow_builtins(int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            int r;
            if (__builtin_add_overflow(A[i][j], INT_MAX - 3, &r))
                B[i][j] = r;
            __builtin_mul_overflow(i, j, &A[0][j]);
        }
}

void computed_goto(int n, int m) {
    static void *t[] = {&&x, &&y};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            goto *t[(i + j) & 1];
        x:
            A[i][j]++;
        y:
            B[i][j] += A[i][j];
        }
}

void pointer_to_errno(int n, int m) {
    int *e = &errno;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            *e = 0;
            B[i][j] = log(j - i) > 0;
            A[i][j] = *e;
        }
}

void libm_out_parameters(int n, int m) {
    double ip;
    int ex = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            modf(i * 1.5 + j, &ip);
            frexp(ip, &ex);
            A[i][j] = ex;
            frexp(j * 9., &B[0][i]);
            B[i][j] += lgamma(j - 2.5) > 0;
            B[i][j] += signgam;
        }
    note(ex);
}

#define TRY(f) \
    AT_SMALL_SIZES(f); \
    f(9, 11); \
    SHOW(A); \
    SHOW(B); \
    SHOW(notes)

int main(void) {
    TRY(long_jump);
    TRY(cleanup_in_body);
    variable_arguments(2, 2, 1, 1, 2, 2, 3, 3, 4, 4);
    SHOW(A);
    TRY(complex_parts);
    SHOW(Z);
    SHOW(W);
    TRY(atomics);
    TRY(array_size_steps);
    TRY(type_size_steps);
    TRY(memory_from_alloca);
    TRY(static_local);
    TRY(case_ranges);
    TRY(local_label);
    TRY(inline_assembly);
    TRY(booleans);
    SHOW(F);
    TRY(wide_types);
    SHOW(Q);
    TRY(compound_literals);
    TRY(reads_errno);
    TRY(omitted_operand);
    TRY(overflow_builtins);
    TRY(computed_goto);
    TRY(pointer_to_errno);
    TRY(libm_out_parameters);
}
